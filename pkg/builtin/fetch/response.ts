import { defineInterface } from "../dom/interface.ts";
import { type Body, extractBody } from "./body.ts";
import { type BodyReaders, defineBodyReaders } from "./body-readers.ts";
import { copyHeaders, fieldsOf, Headers, type HeadersInit, sealedHeaders } from "./headers.ts";
import { parseURL } from "./request.ts";

export interface ResponseInit {
  status?: number;
  statusText?: string;
  headers?: HeadersInit;
}

export interface ResponseState {
  type: "default" | "basic" | "error";
  url: string;
  redirected: boolean;
  status: number;
  statusText: string;
  headers: Headers;
  body: Body | null;
}

export function isRedirect(status: number): boolean {
  return status === 301 || status === 302 || status === 303 || status === 307 || status === 308;
}

export function forbidsBody(status: number): boolean {
  return status === 101 || status === 204 || status === 205 || status === 304;
}

function readResponse(content: unknown, init: ResponseInit | null, type?: string): ResponseState {
  if (init !== null && Object(init) !== init) {
    throw new TypeError(`Response constructor: Expected ${init} to be a dictionary.`);
  }
  const status = init?.status === undefined ? 200 : init.status & 0xffff;
  if (status < 200 || status > 599)
    throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
  const statusText = init?.statusText === undefined ? "" : `${init.statusText}`;
  if (/[^\t -~\x80-\xff]/.test(statusText)) throw new TypeError("Invalid statusText");
  if (content !== null && forbidsBody(status)) {
    throw new TypeError(`Response constructor: Invalid response status code ${status}`);
  }
  const headers = new Headers(init?.headers);
  if (type && !headers.has("content-type")) headers.set("content-type", type);
  const body = content === null ? null : extractBody(content, fieldsOf(headers));
  return { type: "default", url: "", redirected: false, status, statusText, headers, body };
}

/** Set only while `responseFrom` constructs. */
let prepared: ResponseState | undefined;

export function responseFrom(state: ResponseState): Response {
  prepared = state;
  return new Response();
}

export interface Response extends BodyReaders {}

// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: defineBodyReaders adds the members
export class Response {
  readonly #state: ResponseState;

  static {
    defineBodyReaders(Response.prototype, (response) => response.#state.body);
  }

  constructor(body: unknown = null, init: ResponseInit | null = null) {
    this.#state = prepared ?? readResponse(body, init);
    prepared = undefined;
  }

  static error(): Response {
    return responseFrom({ ...readResponse(null, null), type: "error", status: 0, headers: sealedHeaders([]) });
  }

  static json(data: unknown, init: ResponseInit | null = null): Response {
    const text = JSON.stringify(data);
    if (text === undefined) throw new TypeError("Value is not JSON serializable");
    return responseFrom(readResponse(text, init, "application/json"));
  }

  static redirect(url: unknown, status = 302): Response {
    const headers = sealedHeaders(["location", parseURL(`${url}`).href]);
    if (!isRedirect(Number(status))) throw new RangeError(`Invalid status code ${status}`);
    return responseFrom({ ...readResponse(null, { status }), headers });
  }

  get type(): string {
    return this.#state.type;
  }
  get url(): string {
    return this.#state.url;
  }
  get redirected(): boolean {
    return this.#state.redirected;
  }
  get status(): number {
    return this.#state.status;
  }
  get ok(): boolean {
    return this.#state.status >= 200 && this.#state.status <= 299;
  }
  get statusText(): string {
    return this.#state.statusText;
  }
  get headers(): Headers {
    return this.#state.headers;
  }

  clone(): Response {
    const state = this.#state;
    return responseFrom({ ...state, headers: copyHeaders(state.headers), body: state.body?.clone() ?? null });
  }
}

defineInterface(Response, "Response", [
  "status",
  "statusText",
  "headers",
  "bodyUsed",
  "ok",
  "redirected",
  "type",
  "url",
]);
