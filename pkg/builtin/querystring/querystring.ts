import { Buffer } from "../buffer/buffer.ts";
import { nodeError } from "../errors/errors.ts";

export type Query = Record<string, string | string[]>;
type Convert = (text: string) => string;

function unescapeBuffer(text: string, plusIsSpace?: boolean): Buffer {
  const bytes = Buffer.from(plusIsSpace ? text.replaceAll("+", " ") : text).toString("latin1");
  return Buffer.from(
    bytes.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))),
    "latin1",
  );
}

function unescapeText(text: string, plusIsSpace?: boolean): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return unescapeBuffer(text, plusIsSpace).toString();
  }
}

function decodePart(part: string): string {
  let spaced = "";
  let copied = 0;
  let escaped = false;
  for (let i = 0; i < part.length; i++) {
    const code = part.charCodeAt(i);
    if (code === 37) escaped = true;
    if (code !== 43) continue;
    spaced += `${part.slice(copied, i)} `;
    copied = i + 1;
  }
  spaced += part.slice(copied);
  return escaped ? unescapeText(spaced) : spaced;
}

function escapeText(value: unknown): string {
  const text = typeof value === "object" ? String(value) : `${value}`;
  try {
    return encodeURIComponent(text);
  } catch {
    throw nodeError(URIError, "ERR_INVALID_URI", "URI malformed");
  }
}

function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  return Number.isFinite(value) || typeof value === "bigint" || typeof value === "boolean" ? `${value}` : "";
}

export function stringify(
  query: unknown,
  sep?: string,
  eq?: string,
  options?: { encodeURIComponent?: Convert },
): string {
  if (typeof query !== "object" || query === null) return "";
  const encode = typeof options?.encodeURIComponent === "function" ? options.encodeURIComponent : querystring.escape;
  const pairs: string[] = [];
  for (const [key, value] of Object.entries(query)) {
    const head = encode(key) + (eq || "=");
    for (const item of Array.isArray(value) ? value : [value]) pairs.push(head + encode(textOf(item)));
  }
  return pairs.join(sep || "&");
}

export function parse(
  text: unknown,
  sep?: string,
  eq?: string,
  options?: { maxKeys?: number; decodeURIComponent?: Convert },
): Query {
  const query: Query = Object.create(null);
  if (typeof text !== "string") return query;
  const decode = typeof options?.decodeURIComponent === "function" ? options.decodeURIComponent : querystring.unescape;
  const read = (part: string): string => {
    if (decode === unescapeText) return decodePart(part);
    const escaped = part.replaceAll("+", "%20");
    try {
      return part && decode(escaped);
    } catch {
      return unescapeText(escaped, true);
    }
  };
  const maxKeys = typeof options?.maxKeys === "number" ? options.maxKeys : 1000;
  const equals = String(eq || "=");
  const separator = String(sep || "&");
  for (let start = 0, left = maxKeys > 0 ? maxKeys : Infinity; start < text.length && left > 0; left--) {
    const end = text.indexOf(separator, start);
    const pair = end < 0 ? text.slice(start) : text.slice(start, end);
    start += pair.length + (separator.length || 1);
    if (pair === "") continue;
    const at = pair.indexOf(equals);
    const key = read(at < 0 ? pair : pair.slice(0, at));
    const value = at < 0 ? "" : read(pair.slice(at + equals.length));
    const known = query[key];
    if (Array.isArray(known)) known.push(value);
    else query[key] = known === undefined ? value : [known, value];
  }
  return query;
}

const querystring = {
  unescapeBuffer,
  unescape: unescapeText,
  escape: escapeText,
  stringify,
  encode: stringify,
  parse,
  decode: parse,
};

export default querystring;
