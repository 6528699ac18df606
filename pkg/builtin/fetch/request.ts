import type { AbortSignal } from "../abort/abort.ts";
import { defineInterface, needArguments } from "../dom/interface.ts";
import { type Signal, validateAbortSignal, validateOneOf } from "../errors/errors.ts";
import { URL } from "../url/url.ts";
import { type Body, extractBody } from "./body.ts";
import { type BodyReaders, defineBodyReaders } from "./body-readers.ts";
import { copyHeaders, fieldsOf, Headers, type HeadersInit, token } from "./headers.ts";

/** The options that are one of a list, with the default first. */
const choices = {
  mode: ["cors", "same-origin", "no-cors"],
  credentials: ["same-origin", "omit", "include"],
  cache: ["default", "no-store", "reload", "no-cache", "force-cache", "only-if-cached"],
  redirect: ["follow", "manual", "error"],
  referrerPolicy: [
    "",
    "no-referrer",
    "no-referrer-when-downgrade",
    "same-origin",
    "origin",
    "strict-origin",
    "origin-when-cross-origin",
    "strict-origin-when-cross-origin",
    "unsafe-url",
  ],
};

type Settings = Record<keyof typeof choices | "referrer" | "integrity", string> & { keepalive: boolean };

const defaults = { referrer: "about:client", integrity: "", keepalive: false } as Settings;
const choiceNames = Object.keys(choices) as (keyof typeof choices)[];
for (const name of choiceNames) defaults[name] = choices[name][0];

export interface RequestInit extends Partial<Settings> {
  method?: string;
  headers?: HeadersInit;
  body?: unknown;
  signal?: Signal | null;
  duplex?: "half";
  /** Node's way to send through undici. */
  dispatcher?: unknown;
}

export interface RequestState {
  url: URL;
  method: string;
  headers: Headers;
  body: Body | null;
  signal: Signal | undefined;
  settings: Readonly<Settings>;
}

export function parseURL(text: string): URL {
  try {
    return new URL(text);
  } catch (cause) {
    throw new TypeError(`Failed to parse URL from ${text}`, { cause });
  }
}

function checkedMethod(method: string): string {
  if (!token.test(method)) throw new TypeError(`'${method}' is not a valid HTTP method.`);
  if (/^(?:connect|trace|track)$/i.test(method)) throw new TypeError(`'${method}' HTTP method is unsupported.`);
  return /^(?:delete|get|head|options|post|put)$/i.test(method) ? method.toUpperCase() : method;
}

function readSettings(init: RequestInit, inherited: Readonly<Settings>): Settings {
  const settings = { ...inherited };
  for (const name of choiceNames) {
    if (init[name] === undefined) continue;
    settings[name] = `${init[name]}`;
    validateOneOf(settings[name], `init.${name}`, choices[name]);
  }
  if (init.referrer !== undefined) settings.referrer = init.referrer === "" ? "" : parseURL(`${init.referrer}`).href;
  if (init.integrity !== undefined) settings.integrity = `${init.integrity}`;
  if (init.keepalive !== undefined) settings.keepalive = !!init.keepalive;
  return settings;
}

let stateOf: (value: unknown) => RequestState | undefined;

export type RequestArguments = [input: Request | URL | string, init?: RequestInit | null];

/** What the Request constructor makes of its arguments. */
export function readRequest(args: RequestArguments): RequestState {
  needArguments(args.length, "input");
  const from = stateOf(args[0]);
  const init = args[1] ?? {};
  if (Object(init) !== init) throw new TypeError(`Request constructor: Expected ${init} to be a dictionary.`);

  const url = from?.url ?? parseURL(`${args[0]}`);
  if (url.username || url.password) {
    throw new TypeError("Request cannot be constructed from a URL that includes credentials");
  }
  const settings = args[1] ? readSettings(init, from?.settings ?? defaults) : (from?.settings ?? defaults);
  const method = init.method === undefined ? (from?.method ?? "GET") : checkedMethod(`${init.method}`);
  const signal = init.signal === undefined ? from?.signal : (init.signal ?? undefined);
  validateAbortSignal(signal, "init.signal");
  const headers = from && init.headers === undefined ? copyHeaders(from.headers) : new Headers(init.headers);

  if ((init.body != null || from?.body) && (method === "GET" || method === "HEAD")) {
    throw new TypeError("Request with GET/HEAD method cannot have body.");
  }
  let body: Body | null = null;
  if (init.body != null) {
    body = extractBody(init.body, fieldsOf(headers));
    if (body.isStreamed && init.duplex !== "half") {
      throw new TypeError("RequestInit: duplex option is required when sending a body.");
    }
  } else if (from?.body) {
    if (from.body.unusable) {
      throw new TypeError("Cannot construct a Request with a Request object that has already been used.");
    }
    body = from.body.move();
  }
  return { url, method, headers, body, signal, settings };
}

export interface Request extends BodyReaders, Readonly<Settings> {}

// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the members are added below
export class Request {
  #state: RequestState;
  #signal: AbortSignal | undefined;

  static {
    stateOf = (value) => (typeof value === "object" && value !== null && #state in value ? value.#state : undefined);
    defineBodyReaders(Request.prototype, (request) => request.#state.body);
    for (const name of Object.keys(defaults) as (keyof Settings)[]) {
      Object.defineProperty(Request.prototype, name, {
        configurable: true,
        get(this: Request) {
          return this.#state.settings[name];
        },
      });
    }
  }

  constructor(...args: RequestArguments) {
    this.#state = readRequest(args);
  }

  get method(): string {
    return this.#state.method;
  }
  get url(): string {
    return this.#state.url.href;
  }
  get headers(): Headers {
    return this.#state.headers;
  }
  get destination(): string {
    return "";
  }
  get duplex(): string {
    return "half";
  }
  get isReloadNavigation(): boolean {
    return false;
  }
  get isHistoryNavigation(): boolean {
    return false;
  }

  get signal(): AbortSignal {
    if (this.#signal) return this.#signal;
    const { AbortController } = require("../abort/abort.ts") as typeof import("../abort/abort.ts");
    const controller = new AbortController();
    const followed = this.#state.signal;
    if (followed?.aborted) controller.abort(followed.reason);
    else followed?.addEventListener("abort", () => controller.abort(followed.reason), { once: true });
    this.#signal = controller.signal;
    return this.#signal;
  }

  clone(): Request {
    const state = this.#state;
    const copy = new Request(state.url);
    copy.#state = { ...state, headers: copyHeaders(state.headers), body: state.body?.clone() ?? null };
    return copy;
  }
}

defineInterface(Request, "Request", ["method", "url", "headers", "redirect", "bodyUsed", "signal"]);
