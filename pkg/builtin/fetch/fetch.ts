import { URL } from "../url/url.ts";
import { Body, isWhole, readAll, type Source, type Whole } from "./body.ts";
import type { Dispatcher } from "./dispatched.ts";
import { Exchange, networkError } from "./exchange.ts";
import { fieldsOf, flatten, sealedHeaders } from "./headers.ts";
import { type RequestArguments, type RequestState, readRequest } from "./request.ts";
import { forbidsBody, isRedirect, type Response, type ResponseState, responseFrom } from "./response.ts";

export { Headers } from "./headers.ts";
export { Request } from "./request.ts";
export { Response } from "./response.ts";

const maxRedirects = 20;

const dispatched = () => require("./dispatched.ts") as typeof import("./dispatched.ts");

function isHttp(url: URL): boolean {
  return url.protocol === "http:" || url.protocol === "https:";
}

function withoutFragment(url: URL): string {
  const hash = url.href.indexOf("#");
  return hash < 0 ? url.href : url.href.slice(0, hash);
}

function addDefaults(fields: Map<string, string>, { url, settings }: RequestState): void {
  function add(name: string, value: string): void {
    if (!fields.has(name)) fields.set(name, value);
  }
  add("accept", "*/*");
  add("accept-language", "*");
  add("user-agent", "avril");
  add("accept-encoding", fields.has("range") ? "identity" : `${url.protocol === "https:" ? "br, " : ""}gzip, deflate`);
  if (settings.referrer.startsWith("http") && settings.referrerPolicy !== "no-referrer") {
    const referrer = new URL(settings.referrer);
    const whole = referrer.origin === url.origin || settings.referrerPolicy === "unsafe-url";
    add("referer", referrer.origin + (whole ? referrer.pathname + referrer.search : "/"));
  }
  if (settings.cache === "no-cache") add("cache-control", "max-age=0");
  if (settings.cache === "no-store" || settings.cache === "reload") {
    add("pragma", "no-cache");
    add("cache-control", "no-cache");
  }
}

function redirectTarget(location: string, from: URL): URL {
  // Header values are Latin-1, but servers write locations in UTF-8.
  const escaped = location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
  const target = URL.parse(escaped, from);
  if (!target) throw networkError(`the redirect's location "${location}" is not a valid URL`);
  if (!isHttp(target)) throw networkError("URL scheme must be a HTTP(S) scheme");
  if (target.username || target.password) throw networkError("the redirect's location includes credentials");
  return target;
}

async function fetchHttp(request: RequestState, dispatcher: Dispatcher | undefined): Promise<ResponseState> {
  let { url, method } = request;
  let content: Whole | Source | null = request.body?.take() ?? null;
  const fields = fieldsOf(request.headers);
  const mode = request.settings.redirect;
  addDefaults(fields, request);

  for (let hops = 0; ; hops++) {
    if (request.signal?.aborted) throw request.signal.reason;
    const exchange = dispatcher
      ? new (dispatched().Dispatched)(dispatcher, method, url, fields, content, request.signal)
      : new Exchange(method, url, flatten(fields), content, request.signal);
    const { status, statusText, headers: list } = await exchange.head();
    const headers = sealedHeaders(list);
    const location = isRedirect(status) && mode !== "manual" ? headers.get("location") : null;
    const refused = isRedirect(status) && mode === "error";
    if (location === null && !refused) {
      exchange.fill();
      const body = method === "HEAD" || forbidsBody(status) ? null : new Body(exchange);
      return { type: "basic", url: withoutFragment(url), redirected: hops > 0, status, statusText, headers, body };
    }

    exchange.cancel(undefined);
    if (location === null || refused) throw networkError("unexpected redirect");
    if (hops === maxRedirects) throw networkError("redirect count exceeded");
    if (status !== 303 && content !== null && !isWhole(content)) {
      throw networkError("a streamed body cannot be sent again after a redirect");
    }
    if (status === 303 ? method !== "HEAD" : status < 303 && method === "POST") {
      method = "GET";
      content = null;
      for (const name of ["encoding", "language", "location", "type", "length"]) fields.delete(`content-${name}`);
    }
    const target = redirectTarget(location, url);
    if (target.origin !== url.origin) {
      for (const name of ["authorization", "proxy-authorization", "cookie"]) fields.delete(name);
    }
    url = target;
  }
}

function fetchLocal(request: RequestState): ResponseState {
  const url = withoutFragment(request.url);
  const [list, bytes] = (require("./local.ts") as typeof import("./local.ts")).readLocal(url, request.method);
  const body = request.method === "HEAD" ? null : new Body(bytes);
  return { type: "basic", url, redirected: false, status: 200, statusText: "OK", headers: sealedHeaders(list), body };
}

async function checkIntegrity(response: ResponseState, integrity: string): Promise<void> {
  const { matchesIntegrity } = require("./integrity.ts") as typeof import("./integrity.ts");
  const content = response.body?.take() ?? "";
  const whole = isWhole(content) ? content : await readAll(content, true);
  if (!matchesIntegrity(whole, integrity)) throw networkError("integrity mismatch");
  response.body &&= new Body(whole);
}

const globalDispatchers = [1, 2].map((version) => Symbol.for(`undici.globalDispatcher.${version}`));

/** Ignoring an undici mock would send the request to the real host. */
function globalMock(): Dispatcher | undefined {
  const installed = globalThis as unknown as Record<symbol, (Dispatcher & { isMockActive?: boolean }) | undefined>;
  return globalDispatchers.map((key) => installed[key]).findLast((dispatcher) => dispatcher?.isMockActive);
}

export async function fetch(...args: RequestArguments): Promise<Response> {
  const request = readRequest(args);
  const dispatcher = (args[1]?.dispatcher as Dispatcher | undefined) ?? globalMock();
  if (request.signal?.aborted) throw request.signal.reason;
  const response = isHttp(request.url) ? await fetchHttp(request, dispatcher) : fetchLocal(request);
  if (request.settings.integrity) await checkIntegrity(response, request.settings.integrity);
  return responseFrom(response);
}
