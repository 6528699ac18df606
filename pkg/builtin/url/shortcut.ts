// Everyday URLs, parsed mostly without a call into Go. Whatever is in doubt gives undefined and goes to the full parser.

import { parse } from "ops:url";
import { type Escapes, escapesFor, percentEncode } from "./percent.ts";

const octet = "(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
const host = `(?:(?:(?!xn--)[a-z0-9_-]+\\.){0,20}(?!xn--)[a-z][a-z0-9_-]*|(?:${octet}\\.){3}${octet})`;
const port = "(?::(?!(?:80|443)(?!\\d))(?:[1-5]\\d{4}|6[0-4]\\d{3}|[1-9]\\d{0,3}))?";
const origin = `(?:(?:https?|wss?)://${host}${port}(?=[/?#]|$)|file://(?=/))`;
const plainOrigin = new RegExp(origin, "y");

const queryAndHash = "(?:\\?[!$-&(-;=?-~]*)?(?:#[!#-;=?-_a-~]*)?$";
/** A path, query and fragment with nothing to escape. */
const plainTail = new RegExp(`^/[!$-;=@-[\\]_a-z~]*${queryAndHash}`);
/** The same without dot segments. The bound keeps the engine's stack small. */
const finalTail = new RegExp(`^(?:/(?!\\.\\.?(?:[/?#]|$)|\\.?%2[eE])[!$-.0-;=@-[\\]_a-z~]*){1,64}${queryAndHash}`);
const finalURL = new RegExp(`^${origin}${finalTail.source.slice(1)}`);
/** Controls, backslashes, outer spaces, escaped dots and surrogates. */
const doubtful = /[^ -[\]-\ud7ff\ue000-\uffff]|^ | $|%2[eE]/;
const driveLetter = /(?:^|\/)[a-zA-Z][:|](?:[/?#]|$)/;

function originEnd(url: string): number {
  plainOrigin.lastIndex = 0;
  return plainOrigin.test(url) ? plainOrigin.lastIndex : -1;
}

function withoutDots(path: string): string {
  if (!path.includes("/.")) return path;
  let kept = "";
  for (let at = 0; at < path.length;) {
    const next = path.indexOf("/", at + 1);
    const segment = next < 0 ? path.slice(at) : path.slice(at, next);
    if (segment === "/..") kept = kept.slice(0, kept.lastIndexOf("/"));
    if (segment !== "/.." && segment !== "/.") kept += segment;
    else if (next < 0) kept += "/";
    at += segment.length;
  }
  return kept;
}

/** Where the path ends. */
export function pathEnd(url: string): number {
  const query = url.indexOf("?");
  const hash = url.indexOf("#");
  if (hash < 0) return query < 0 ? url.length : query;
  return query < 0 || hash < query ? hash : query;
}

/** For the path, the query and the fragment. */
let escapes: Escapes[] | undefined;

/** Normalizes all that follows the origin. */
function finish(tail: string): string {
  const end = pathEnd(tail);
  const path = withoutDots(tail.slice(0, end) || "/");
  if (plainTail.test(tail)) return path + tail.slice(end);
  escapes ??= [/[^!-~]|["<>^`{}]/, /[^!-~]|["<>']/, /[^!-~]|["<>`]/].map(escapesFor);
  const hash = tail.indexOf("#", end);
  const queryEnd = hash < 0 ? tail.length : hash;
  return (
    percentEncode(path, 0, path.length, escapes[0]) +
    percentEncode(tail, end, queryEnd, escapes[1]) +
    percentEncode(tail, queryEnd, tail.length, escapes[2])
  );
}

function isDoubtful(text: string, url: string): boolean {
  return doubtful.test(text) || (url[0] === "f" && (driveLetter.test(text) || driveLetter.test(url)));
}

/** A scheme and an authority that ends where the full parser would end it. */
const anyOrigin = /^[a-z][a-z0-9+.-]*:\/\/[^\0- /\\?#]+(?=[/?#]|$)/i;
/** A URL with an opaque path and nothing to escape, such as "node:fs". */
const plainOpaque = /^(?!(?:https?|wss?|ftp|file):)[a-z][a-z0-9+.-]*:(?!\/)[!$-&(-;=?-~]*$/;

/** What the full parser made of recent origins. A program uses few, with many paths. */
const origins = new Map<string, string>();

function withKnownOrigin(input: string): string | undefined {
  const given = anyOrigin.exec(input)?.[0];
  if (given === undefined || given.length > 512) return undefined;
  let origin = origins.get(given);
  if (origin === undefined) {
    if (origins.size === 256) origins.clear();
    origin = /^file:/i.test(given) ? "" : parse(`${given}/`, "").slice(0, -1);
    origins.set(given, origin);
  }
  if (!origin) return undefined;
  const tail = input.slice(given.length);
  if (finalTail.test(tail)) return origin + tail;
  return /^(?:https?|wss?):/.test(origin) && !doubtful.test(tail) ? origin + finish(tail) : undefined;
}

/** The serialization of `input`, or "" if it is invalid. `base` is one already, or empty. */
export function shortcut(input: string, base: string): string | undefined {
  if (finalURL.test(input)) return input;
  if (!input.includes(":")) return base ? relative(input, base) : "";
  const end = originEnd(input);
  if (end < 0) return plainOpaque.test(input) ? input : (withKnownOrigin(input) ?? relative(input, base));
  return isDoubtful(input, input) ? undefined : input.slice(0, end) + finish(input.slice(end));
}

function relative(input: string, base: string): string | undefined {
  const end = originEnd(base);
  if (base[0] === "h" && end > 0 && input[1] !== "/" && finalTail.test(input)) return base.slice(0, end) + input;
  if (end < 0 || /^(?:[^/?#]*:|\/\/|#|$)/.test(input) || isDoubtful(input, base)) return undefined;
  if (input[0] === "/") return base.slice(0, end) + finish(input);
  const baseEnd = pathEnd(base);
  const kept = input[0] === "?" ? baseEnd : base.lastIndexOf("/", baseEnd - 1) + 1;
  return base.slice(0, end) + finish(base.slice(end, kept) + input);
}

/** `href` after its setter for pathname, search or hash; `from` and `to` bound that part and its `mark`. */
export function shortcutUpdate(
  href: string,
  from: number,
  to: number,
  mark: string,
  value: string,
): string | undefined {
  const end = originEnd(href);
  if (end < 0 || isDoubtful(value, href)) return undefined;
  if (mark !== "#" && (value.includes("#") || (mark === "/" && value.includes("?")))) return undefined;
  const part = value === "" || value[0] === mark ? value : mark + value;
  return href.slice(0, end) + finish(href.slice(end, from) + part + href.slice(to));
}
