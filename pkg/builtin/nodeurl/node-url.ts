import { validateObject } from "../errors/errors.ts";
import { withLazy } from "../errors/lazy.ts";
import { URL, URLSearchParams } from "../url/url.ts";
import { fileURLToPath, pathToFileURL, toFileURL } from "./file-url.ts";
import type { Url } from "./legacy.ts";

export { fileURLToPath, pathToFileURL };

const legacy = () => require("./legacy.ts") as typeof import("./legacy.ts");

function domainToASCII(domain: string): string {
  return URL.parse(`ws://${domain}`)?.hostname ?? "";
}

function domainToUnicode(domain: string): string {
  return (require("./punycode.ts") as typeof import("./punycode.ts")).default.toUnicode(domainToASCII(domain));
}

export function urlToHttpOptions(url: URL): Record<string, unknown> {
  validateObject(url, "url");
  const { protocol, hostname, port, hash, search, pathname, href, username, password } = url;
  return Object.assign(
    Object.create(null),
    url,
    { protocol, hostname: hostname?.replace(/^\[(.*)\]$/, "$1"), hash, search, pathname },
    { path: `${pathname || ""}${search || ""}`, href },
    port !== "" && { port: Number(port) },
    (username || password) && { auth: `${decodeURIComponent(username)}:${decodeURIComponent(password)}` },
  );
}

function format(
  url: string | object,
  options?: Partial<Record<"auth" | "fragment" | "search" | "unicode", boolean>>,
): string {
  if (!(url instanceof URL)) return legacy().format(url);
  if (options) validateObject(options, "options");
  const { auth = true, fragment = true, search = true, unicode = false } = options || {};
  const copy = new URL(url.href);
  if (!auth) copy.username = copy.password = "";
  if (!fragment) copy.hash = "";
  if (!search) copy.search = "";
  if (!unicode || !copy.hostname) return copy.href;
  return copy.href.replace(/^([^/]*\/\/(?:[^/@]*@)?)[^/:?#[]+/, (_, head) => head + domainToUnicode(copy.hostname));
}

export default withLazy(
  {
    URL,
    URLSearchParams,
    parse: (url: string, parseQuery?: boolean, slashesDenoteHost?: boolean) =>
      legacy().parse(url, parseQuery, slashesDenoteHost),
    resolve: (from: string, to: string) => legacy().parse(from, false, true).resolve(to),
    resolveObject: (from: string | Url, to: string) =>
      from ? legacy().parse(from, false, true).resolveObject(to) : to,
    format,
    domainToASCII,
    domainToUnicode,
    pathToFileURL,
    fileURLToPath,
    fileURLToPathBuffer(url: unknown): Uint8Array {
      const querystring = require("../querystring/querystring.ts") as typeof import("../querystring/querystring.ts");
      return querystring.default.unescapeBuffer(toFileURL(url).pathname);
    },
    urlToHttpOptions,
  },
  {
    Url: () => legacy().Url,
    URLPattern: () => (require("../url/pattern.ts") as typeof import("../url/pattern.ts")).URLPattern,
  },
);
