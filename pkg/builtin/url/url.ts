import { parse, update } from "ops:url";
import { defineInterface, needArguments } from "../dom/interface.ts";
import { nodeError } from "../errors/errors.ts";
import { paramsOf, reload, URLSearchParams } from "./search-params.ts";
import { pathEnd, shortcut, shortcutUpdate } from "./shortcut.ts";

export { URLSearchParams };

/** Loops tend to resolve against one base. */
let lastBase = "";
let lastBaseHref = "";

/** The serialization of `input` against `base`, or "" if either is invalid. */
export function resolveURL(input: string, base?: string): string {
  if (base === undefined) return shortcut(input, "") ?? parse(input, "");
  if (base !== lastBase) {
    lastBaseHref = resolveURL(base);
    lastBase = base;
  }
  return lastBaseHref && (shortcut(input, lastBaseHref) ?? parse(input, lastBaseHref));
}

function resolveOrThrow(input: string, base?: string): string {
  const href = resolveURL(input, base);
  if (href) return href;
  const error = nodeError(TypeError, "ERR_INVALID_URL", "Invalid URL");
  throw Object.assign(error, base === undefined ? { input } : { input, base });
}

type Arguments = [url: string | URL, base?: string | URL];

function baseOf(args: Arguments): string | undefined {
  needArguments(args.length, "url");
  return args[1] === undefined ? undefined : `${args[1]}`;
}

/** An own property, so that deep comparisons tell URLs apart. */
const serialized = Symbol("href");

// Parts are found in the serialization on demand, since most URLs are asked for one or two.

function hashStart(href: string): number {
  const hash = href.indexOf("#");
  return hash < 0 ? href.length : hash;
}

/** `end` is where the path ends. */
function pathStart(href: string, end: number): number {
  const start = href.indexOf(":") + 1;
  if (href[start] !== "/" || href[start + 1] !== "/") return href.startsWith("/.//", start) ? start + 2 : start;
  const slash = href.indexOf("/", start + 2);
  return slash < 0 || slash > end ? end : slash;
}

/** The credentials, host and port. */
function authority(href: string): string {
  const start = href.indexOf(":") + 1;
  return href[start + 1] === "/" ? href.slice(start + 2, pathStart(href, pathEnd(href))) : "";
}

function hostOf(href: string): string {
  const whole = authority(href);
  return whole.slice(whole.indexOf("@") + 1);
}

function hostnameEnd(host: string): number {
  const colon = host.indexOf(":", host[0] === "[" ? host.indexOf("]") : 0);
  return colon < 0 ? host.length : colon;
}

function credentials(href: string): string[] {
  const whole = authority(href);
  const at = whole.indexOf("@");
  return at < 0 ? [] : whole.slice(0, at).split(":");
}

export class URL {
  declare [serialized]: string;
  #params: URLSearchParams | undefined;
  /** The parameters have changed, and the serialization is still to follow. */
  #stale = false;

  constructor(...args: Arguments) {
    this[serialized] = resolveOrThrow(`${args[0]}`, baseOf(args));
  }

  static canParse(...args: Arguments): boolean {
    return resolveURL(`${args[0]}`, baseOf(args)) !== "";
  }

  static parse(...args: Arguments): URL | null {
    const href = resolveURL(`${args[0]}`, baseOf(args));
    return href ? new URL(href) : null;
  }

  static createObjectURL(blob: unknown): string {
    return (require("../blob/object-urls.ts") as typeof import("../blob/object-urls.ts")).register(blob);
  }

  static revokeObjectURL(url: string): void {
    (require("../blob/object-urls.ts") as typeof import("../blob/object-urls.ts")).revoke(`${url}`);
  }

  /** The serialization, up to date. Only the query and what follows it can be behind. */
  #current(): string {
    if (this.#stale) {
      this.#stale = false;
      const href = this[serialized];
      const query = URLSearchParams.prototype.toString.call(this.#params);
      this[serialized] = href.slice(0, pathEnd(href)) + (query && `?${query}`) + href.slice(hashStart(href));
    }
    return this[serialized];
  }

  #update(part: string, value: string): void {
    this[serialized] = update(this.#current(), part, `${value}`);
  }

  get href(): string {
    return this.#current();
  }
  set href(value: string) {
    this[serialized] = resolveOrThrow(`${value}`);
    this.#stale = false;
    if (this.#params) reload(this.#params, this.search);
  }

  get origin(): string {
    const protocol = this.protocol;
    if (/^(?:https?|wss?|ftp):$/.test(protocol)) return `${protocol}//${this.host}`;
    const inner = protocol === "blob:" ? URL.parse(this.pathname) : null;
    return inner?.protocol === "http:" || inner?.protocol === "https:" ? inner.origin : "null";
  }

  get protocol(): string {
    return this[serialized].slice(0, this[serialized].indexOf(":") + 1);
  }
  set protocol(value: string) {
    this.#update("protocol", value);
  }

  get username(): string {
    return credentials(this[serialized])[0] ?? "";
  }
  set username(value: string) {
    this.#update("username", value);
  }

  get password(): string {
    return credentials(this[serialized])[1] ?? "";
  }
  set password(value: string) {
    this.#update("password", value);
  }

  get host(): string {
    return hostOf(this[serialized]);
  }
  set host(value: string) {
    this.#update("host", value);
  }

  get hostname(): string {
    const host = hostOf(this[serialized]);
    return host.slice(0, hostnameEnd(host));
  }
  set hostname(value: string) {
    this.#update("hostname", value);
  }

  get port(): string {
    const host = hostOf(this[serialized]);
    return host.slice(hostnameEnd(host) + 1);
  }
  set port(value: string) {
    const href = this.#current();
    const text = `${value}`;
    const end = pathStart(href, pathEnd(href));
    const plain = /^\d+$/.test(text) && /^https?:/.test(href);
    const changed = plain && shortcut(`${href.slice(0, end).replace(/:\d+$/, "")}:${text}${href.slice(end)}`, "");
    this[serialized] = changed || update(href, "port", text);
  }

  get pathname(): string {
    const href = this[serialized];
    const end = pathEnd(href);
    return href.slice(pathStart(href, end), end);
  }
  set pathname(value: string) {
    const href = this.#current();
    const text = `${value}`;
    const end = pathEnd(href);
    this[serialized] = shortcutUpdate(href, pathStart(href, end), end, "/", text) ?? update(href, "pathname", text);
  }

  get search(): string {
    const href = this.#current();
    const search = href.slice(pathEnd(href), hashStart(href));
    return search === "?" ? "" : search;
  }
  set search(value: string) {
    const href = this.#current();
    const text = `${value}`;
    this[serialized] = shortcutUpdate(href, pathEnd(href), hashStart(href), "?", text) ?? update(href, "search", text);
    if (this.#params) reload(this.#params, this.search);
  }

  get searchParams(): URLSearchParams {
    this.#params ??= paramsOf(this.search, () => {
      this.#stale = true;
      // Deep comparisons read the serialization directly. Only a long list waits, or building it would be quadratic.
      if ((this.#params as URLSearchParams).size <= 32) this.#current();
    });
    return this.#params;
  }

  get hash(): string {
    const href = this.#current();
    const hash = href.slice(hashStart(href));
    return hash === "#" ? "" : hash;
  }
  set hash(value: string) {
    const href = this.#current();
    const text = `${value}`;
    this[serialized] = shortcutUpdate(href, hashStart(href), href.length, "#", text) ?? update(href, "hash", text);
  }

  toString(): string {
    return this.#current();
  }

  toJSON(): string {
    return this.#current();
  }
}

const shown = "href origin protocol username password host hostname port pathname search searchParams hash";
defineInterface(URL, "URL", shown.split(" ") as (keyof URL)[]);
