// application/x-www-form-urlencoded, over lists of names and values in turn.

import { latin1Slice, utf8Slice } from "natives";
import { encodeUtf8 } from "../encoding/utf8.ts";
import { escapesFor, percentEncode } from "./percent.ts";

/** The bytes that text stands for. A `%` without two hex digits stands for itself. */
export function percentDecode(text: string): Uint8Array<ArrayBuffer> {
  const bytes = encodeUtf8(text);
  const source = latin1Slice(bytes, 0, bytes.length);
  const escaped = /%[0-9a-f]{2}/iy;
  let length = 0;
  for (let at = 0; at < source.length; at++) {
    escaped.lastIndex = at;
    if (source[at] === "%" && escaped.test(source)) {
      bytes[length++] = Number.parseInt(source.slice(at + 1, at + 3), 16);
      at += 2;
    } else {
      bytes[length++] = bytes[at];
    }
  }
  return bytes.slice(0, length);
}

function decode(field: string): string {
  const text = field.includes("+") ? field.replaceAll("+", " ") : field;
  if (!text.includes("%")) return text;
  try {
    return decodeURIComponent(text);
  } catch {
    const bytes = percentDecode(text);
    return utf8Slice(bytes, 0, bytes.length);
  }
}

export function parseForm(query: string): string[] {
  const list: string[] = [];
  for (let at = 0; at < query.length;) {
    const next = query.indexOf("&", at);
    const pair = next < 0 ? query.slice(at) : query.slice(at, next);
    const equals = pair.indexOf("=");
    if (equals >= 0) list.push(decode(pair.slice(0, equals)), decode(pair.slice(equals + 1)));
    else if (pair) list.push(decode(pair), "");
    at += pair.length + 1;
  }
  return list;
}

let escapes: string[] | undefined;

function encode(field: string): string {
  escapes ??= Object.assign(escapesFor(/[^\w*.-]/), { 32: "+" });
  return percentEncode(field, 0, field.length, escapes);
}

export function serializeForm(list: readonly string[]): string {
  let query = "";
  for (let at = 0; at < list.length; at += 2) query += `${at ? "&" : ""}${encode(list[at])}=${encode(list[at + 1])}`;
  return query;
}
