// Comparing and searching bytes.

import { compareBytes, indexOfBytes } from "ops:buffer";
import { part, smallInput } from "./codecs.ts";

export function compare(a: Uint8Array, b: Uint8Array): number {
  const shared = Math.min(a.length, b.length);
  const head = shared > smallInput ? 16 : shared;
  for (let i = 0; i < head; i++) if (a[i] !== b[i]) return a[i] < b[i] ? -1 : 1;
  return head < shared ? compareBytes(a, b) : Math.sign(a.length - b.length);
}

function matchesAt(bytes: Uint8Array, pattern: Uint8Array, at: number): boolean {
  for (let i = 0; i < pattern.length; i++) if (bytes[at + i] !== pattern[i]) return false;
  return true;
}

/** The first match at or after `from`, or with `last` the last one at or before it. */
export function search(bytes: Uint8Array, pattern: Uint8Array, from: number, last: boolean): number {
  if (pattern.length === 0) return Math.max(0, Math.min(from, bytes.length));
  const final = bytes.length - pattern.length;
  const step = last ? -1 : 1;
  let at = last ? Math.min(from, final) : Math.max(from, 0);
  // A parser's next delimiter is usually near, so look there before calling Go.
  for (let tries = 0; tries < smallInput; tries++, at += step) {
    if (at < 0 || at > final) return -1;
    if (bytes[at] === pattern[0] && matchesAt(bytes, pattern, at)) return at;
  }
  if (last) return indexOfBytes(part(bytes, 0, at + pattern.length), pattern, true);
  const found = indexOfBytes(part(bytes, at, bytes.length), pattern, false);
  return found < 0 ? -1 : at + found;
}
