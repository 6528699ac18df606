// The rules for header fields, in both directions.

import { nodeError } from "../errors/errors.ts";

export const token = /^[\w!#$%&'*+.^`|~-]+$/;
export const forbiddenInValue = /[^\t\x20-\x7e\x80-\xff]/;

export function validateHeaderName(name: unknown, label = "Header name"): asserts name is string {
  if (typeof name === "string" && token.test(name)) return;
  throw nodeError(TypeError, "ERR_INVALID_HTTP_TOKEN", `${label} must be a valid HTTP token ["${String(name)}"]`);
}

export function validateHeaderValue(name: string, value: unknown): void {
  if (value === undefined) {
    throw nodeError(TypeError, "ERR_HTTP_INVALID_HEADER_VALUE", `Invalid value "${value}" for header "${name}"`);
  }
  if (forbiddenInValue.test(value as string)) {
    throw nodeError(TypeError, "ERR_INVALID_CHAR", `Invalid character in header content ["${name}"]`);
  }
}

const lowered = new Map<string, string>();

/** Remembered, because V8 must intern each new string that is used as a key. */
export function keyOf(name: string): string {
  let key = lowered.get(name);
  if (key === undefined) {
    key = name.toLowerCase();
    if (lowered.size < 1000 && name.length < 64) lowered.set(name, key);
  }
  return key;
}

/** Fields of which only the first counts. */
const single =
  /^(?:age|authorization|content-(?:length|type)|etag|expires|from|host|if-(?:un)?modified-since|last-modified|location|max-forwards|proxy-authorization|referer|retry-after|server|user-agent)$/;

export type Fields = Record<string, string | string[] | undefined>;

/** `raw` holds names and values in turn. */
export function combine(raw: string[], joinAll: boolean): Fields {
  const fields: Fields = {};
  for (let i = 0; i < raw.length; i += 2) {
    const name = keyOf(raw[i]);
    const known = fields[name];
    if (name === "set-cookie") fields[name] = [...(known ?? []), raw[i + 1]];
    else if (typeof known !== "string") fields[name] = raw[i + 1];
    else if (joinAll || !single.test(name)) fields[name] = known + (name === "cookie" ? "; " : ", ") + raw[i + 1];
  }
  return fields;
}

export function distinct(raw: string[]): Record<string, string[]> {
  const fields: Record<string, string[]> = Object.create(null);
  for (let i = 0; i < raw.length; i += 2) {
    const name = keyOf(raw[i]);
    fields[name] ??= [];
    fields[name].push(raw[i + 1]);
  }
  return fields;
}
