// url.parse and its kin: the lenient parser from before the URL standard.

import { invalidArgType, invalidArgValue, nodeError, validateString } from "../errors/errors.ts";
import querystring, { type Query } from "../querystring/querystring.ts";
import { URL } from "../url/url.ts";

type Text = string | null;

/** Whether the scheme's URLs always have `//` and a path. */
function isSlashed(protocol: Text): boolean {
  return /^(?:https?|ftp|gopher|file|wss?):?$/.test(protocol ?? "");
}

function percentEncoded(character: string): string {
  return `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
}

function asciiHostname(hostname: string, input: string): string {
  const ascii = /[^ -~]/.test(hostname) ? (URL.parse(`ws://${hostname}`)?.hostname ?? " ") : hostname;
  if (!(/^\[.*\]$/.test(ascii) ? /[\0 #%/<>?@\\^|]/ : /[\0 #%/:<>?@[\\\]^|]/).test(ascii)) return ascii;
  throw Object.assign(nodeError(TypeError, "ERR_INVALID_URL", "Invalid URL"), { input });
}

/** Reads credentials, host and port from the start of `text`, and returns what follows. */
function readAuthority(url: Url, text: string, input: string): string {
  const length = text.search(/[/?#]|$/);
  const authority = text.slice(0, length).replace(/[\t\n\r]/g, "");
  const at = authority.lastIndexOf("@");
  if (at >= 0) url.auth = decodeURIComponent(authority.slice(0, at));
  const [, host, spill] = /^([^ "%';<>\\^`{|}]*)(.*)$/s.exec(authority.slice(at + 1)) as RegExpExecArray;
  url.host = host;
  url.parseHost();
  let hostname = url.hostname ?? "";
  const isIPv6 = /^\[.*\]$/.test(hostname);
  if (!isIPv6 && hostname.includes(":")) throw invalidArgValue("url", input, "Invalid port in url");
  hostname = hostname.length > 255 ? "" : asciiHostname(hostname.toLowerCase(), input);
  url.host = hostname + (url.port ? `:${url.port}` : "");
  url.hostname = isIPv6 ? hostname.slice(1, -1) : hostname;
  const rest = spill + text.slice(length);
  return isIPv6 && rest[0] !== "/" ? `/${rest}` : rest;
}

function readPath(url: Url, text: string, parseQuery: boolean | undefined): Url {
  let rest = text;
  const hashAt = rest.indexOf("#");
  if (hashAt >= 0) [url.hash, rest] = [rest.slice(hashAt), rest.slice(0, hashAt)];
  const searchAt = rest.indexOf("?");
  if (searchAt >= 0) {
    url.search = rest.slice(searchAt);
    url.query = rest.slice(searchAt + 1);
    rest = rest.slice(0, searchAt);
  }
  if (parseQuery) url.query = querystring.parse(url.query);
  url.pathname = rest || (isSlashed(url.protocol) && url.hostname ? "/" : null);
  return url;
}

function finish(url: Url): Url {
  url.path = url.pathname || url.search ? (url.pathname ?? "") + (url.search ?? "") : null;
  url.href = url.format();
  return url;
}

/** Removes dot segments. A relative path keeps the `..` that lead out of it. */
function withoutDots(path: string): string {
  const absolute = path.startsWith("/");
  const segments = path.slice(absolute ? 1 : 0).split("/");
  const kept: string[] = [];
  for (const segment of segments) {
    if (segment !== "." && segment !== "..") kept.push(segment);
    else if (segment === ".." && kept.length > 0 && kept.at(-1) !== "..") kept.pop();
    else if (segment === ".." && !absolute) kept.push(segment);
  }
  if (absolute && /^\.\.?$/.test(segments.at(-1) as string)) kept.push("");
  return (absolute ? "/" : "") + kept.join("/");
}

/** In `mailto:a@b` or `urn:a/b`, what was parsed as the host is only the start of the path. */
function resolveOpaque(base: Url, to: Url): Url {
  const [from, path] = [base, to].map(({ auth, host, pathname }) => format({ auth, host, pathname }));
  const folder = to.protocol || path.startsWith("/") ? "" : from.slice(0, from.lastIndexOf("/") + 1);
  const resolved = path ? withoutDots(folder + path).replace(/^(\.\.(\/|$))+/, "") : from;
  return parse(base.protocol + resolved + (to.search ?? (path ? "" : (base.search ?? ""))) + (to.hash ?? ""));
}

export class Url {
  protocol: Text = null;
  slashes: boolean | null = null;
  auth: Text = null;
  host: Text = null;
  port: Text = null;
  hostname: Text = null;
  hash: Text = null;
  search: Text = null;
  query: Text | Query = null;
  pathname: Text = null;
  path: Text = null;
  href: Text = null;

  parse(input: string, parseQuery?: boolean, slashesDenoteHost?: boolean): Url {
    validateString(input, "url");
    // A server parses the path of every request, and that is nearly always this plain.
    if (/^\/(?!\/)[\w!$&()*+,./:;=%~?-]*$/.test(input)) {
      this.path = this.href = input;
      return readPath(this, input, parseQuery);
    }
    let rest = /[^\0- \xa0\ufeff](?:.*[^\0- \xa0\ufeff])?/s.exec(input)?.[0] ?? "";
    if (rest.includes("\\")) rest = rest.replace(/^[^?#]*/, (head) => head.replaceAll("\\", "/"));
    const barePath = !slashesDenoteHost && /^\/\/?(?!\/)[^\s#@?]*(?:\?[^\s#]*)?$/.test(rest);
    const protocol = barePath ? undefined : /^[a-z\d.+-]+:/i.exec(rest)?.[0].toLowerCase();
    if (protocol) [this.protocol, rest] = [protocol, rest.slice(protocol.length)];
    if (!barePath && protocol !== "javascript:") {
      const slashes = rest.startsWith("//") && (slashesDenoteHost || protocol || /^\/\/[^@/]+@[^@/]/.test(rest));
      if (slashes) [this.slashes, rest] = [true, rest.slice(2)];
      if (slashes || (protocol && !isSlashed(protocol))) rest = readAuthority(this, rest, input);
      rest = rest.replace(/[\t\n\r "'<>\\^`{|}]/g, percentEncoded);
    }
    return finish(readPath(this, rest, parseQuery));
  }

  parseHost(): void {
    const [, hostname, port] = /^(.*?)(?::(\d*))?$/s.exec(this.host ?? "") as RegExpExecArray;
    if (port) this.port = port;
    if (hostname) this.hostname = hostname;
  }

  format(): string {
    const { hostname, query } = this;
    const protocol = this.protocol ? this.protocol.replace(/:?$/, ":") : "";
    let host = this.host || "";
    if (!host && hostname)
      host = (/^[^[].*:|^:/.test(hostname) ? `[${hostname}]` : hostname) + (this.port ? `:${this.port}` : "");
    if (host && this.auth) host = `${encodeURIComponent(this.auth).replaceAll("%3A", ":")}@${host}`;
    let pathname = (this.pathname || "").replace(/[#?]/g, percentEncoded);
    if (this.slashes || (host && isSlashed(protocol))) {
      host = `//${host}`;
      if (pathname && pathname[0] !== "/") pathname = `/${pathname}`;
    } else if (protocol === "file:") {
      host = "//";
    }
    const fromQuery = typeof query === "object" && querystring.stringify(query);
    const search = (this.search || (fromQuery ? `?${fromQuery}` : "")).replaceAll("#", "%23");
    const marked = (mark: string, text: Text) => (!text ? "" : text[0] === mark ? text : mark + text);
    return protocol + host + pathname + marked("?", search) + marked("#", this.hash);
  }

  resolve(reference: string): string {
    return this.resolveObject(reference).format();
  }

  resolveObject(reference: string | Url): Url {
    const to = parse(reference, false, true);
    if (to.protocol && to.protocol !== this.protocol) return finish(Object.assign(new Url(), to));
    if (this.protocol && !this.slashes && !isSlashed(this.protocol) && !to.slashes) return resolveOpaque(this, to);
    const result: Url = Object.assign(new Url(), this, { hash: to.hash });
    const hasHost = to.slashes || !!to.host;
    if (hasHost) {
      const auth = to.auth ?? (to.host === this.host && to.protocol ? this.auth : null);
      Object.assign(result, {
        auth,
        host: to.host,
        hostname: to.hostname,
        port: to.port,
        slashes: to.slashes ?? this.slashes,
      });
    }
    if (hasHost || to.pathname || to.search !== null) [result.search, result.query] = [to.search, to.query];
    if (hasHost || to.pathname || (to.hash && to.search === null)) {
      const base = hasHost || to.pathname?.startsWith("/") ? "" : (this.pathname ?? (this.host ? "/" : ""));
      const merged = to.pathname ? base.slice(0, base.lastIndexOf("/") + 1) + to.pathname : base;
      const needsSlash = merged.endsWith("/") || (isSlashed(result.protocol) && result.host);
      result.pathname = withoutDots(merged) || (needsSlash ? "/" : null);
    }
    return finish(result);
  }
}

export function parse(url: string | Url, parseQuery?: boolean, slashesDenoteHost?: boolean): Url {
  return url instanceof Url ? url : new Url().parse(url, parseQuery, slashesDenoteHost);
}

export function format(url: string | object): string {
  if (typeof url === "string") return parse(url).format();
  if (typeof url !== "object" || url === null) throw invalidArgType("urlObject", ["Object", "string"], url);
  return Url.prototype.format.call(url);
}
