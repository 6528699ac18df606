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

export class URL {
  declare [serialized]: string;
  // Offsets into the serialization. Without a host, the first three are equal.
  #hostStart = 0;
  #hostEnd = 0;
  #pathStart = 0;
  #pathEnd = 0;
  #hashStart = 0;
  #params: URLSearchParams | undefined;
  /** The parameters have changed, and the serialization is still to follow. */
  #stale = false;

  constructor(...args: Arguments) {
    this.#adopt(resolveOrThrow(`${args[0]}`, baseOf(args)));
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

  #adopt(href: string): void {
    this[serialized] = href;
    const end = pathEnd(href);
    const hash = href.indexOf("#", end);
    this.#pathEnd = end;
    this.#hashStart = hash < 0 ? href.length : hash;
    const start = href.indexOf(":") + 1;
    if (!href.startsWith("//", start)) {
      this.#hostStart = this.#hostEnd = this.#pathStart = href.startsWith("/.//", start) ? start + 2 : start;
      return;
    }
    const slash = href.indexOf("/", start + 2);
    const pathStart = slash < 0 || slash > end ? end : slash;
    const at = href.indexOf("@", start);
    const hostStart = at < 0 || at > pathStart ? start + 2 : at + 1;
    const colon = href.indexOf(":", href[hostStart] === "[" ? href.indexOf("]", hostStart) : hostStart);
    this.#hostStart = hostStart;
    this.#hostEnd = colon < 0 || colon > pathStart ? pathStart : colon;
    this.#pathStart = pathStart;
  }

  /** The serialization, up to date. Only the query and what follows it can be behind. */
  #current(): string {
    if (this.#stale) {
      this.#stale = false;
      const href = this[serialized];
      const query = URLSearchParams.prototype.toString.call(this.#params);
      this.#adopt(href.slice(0, this.#pathEnd) + (query && `?${query}`) + href.slice(this.#hashStart));
    }
    return this[serialized];
  }

  #update(part: string, value: string): void {
    this.#adopt(update(this.#current(), part, `${value}`));
  }

  #credentials(): string[] {
    const href = this[serialized];
    const start = href.indexOf(":") + 3;
    return this.#hostStart > start ? href.slice(start, this.#hostStart - 1).split(":") : [];
  }

  get href(): string {
    return this.#current();
  }
  set href(value: string) {
    this.#adopt(resolveOrThrow(`${value}`));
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
    return this.#credentials()[0] ?? "";
  }
  set username(value: string) {
    this.#update("username", value);
  }

  get password(): string {
    return this.#credentials()[1] ?? "";
  }
  set password(value: string) {
    this.#update("password", value);
  }

  get host(): string {
    return this[serialized].slice(this.#hostStart, this.#pathStart);
  }
  set host(value: string) {
    this.#update("host", value);
  }

  get hostname(): string {
    return this[serialized].slice(this.#hostStart, this.#hostEnd);
  }
  set hostname(value: string) {
    this.#update("hostname", value);
  }

  get port(): string {
    return this[serialized].slice(this.#hostEnd + 1, this.#pathStart);
  }
  set port(value: string) {
    const href = this.#current();
    const text = `${value}`;
    const plain = /^\d+$/.test(text) && href.startsWith("http") && this.#hostEnd > this.#hostStart;
    const changed = plain && shortcut(`${href.slice(0, this.#hostEnd)}:${text}${href.slice(this.#pathStart)}`, "");
    this.#adopt(changed || update(href, "port", text));
  }

  get pathname(): string {
    return this[serialized].slice(this.#pathStart, this.#pathEnd);
  }
  set pathname(value: string) {
    const href = this.#current();
    const text = `${value}`;
    this.#adopt(shortcutUpdate(href, this.#pathStart, this.#pathEnd, "/", text) ?? update(href, "pathname", text));
  }

  get search(): string {
    const search = this.#current().slice(this.#pathEnd, this.#hashStart);
    return search === "?" ? "" : search;
  }
  set search(value: string) {
    const href = this.#current();
    const text = `${value}`;
    this.#adopt(shortcutUpdate(href, this.#pathEnd, this.#hashStart, "?", text) ?? update(href, "search", text));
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
    const hash = this.#current().slice(this.#hashStart);
    return hash === "#" ? "" : hash;
  }
  set hash(value: string) {
    const href = this.#current();
    const text = `${value}`;
    this.#adopt(shortcutUpdate(href, this.#hashStart, href.length, "#", text) ?? update(href, "hash", text));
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
