// Comparing and searching bytes.

import { lastIndexOfBytes } from "ops:buffer";
import { compareBytes, indexOfBytes } from "natives";
import { part } from "./codecs.ts";

export function compare(a: Uint8Array, b: Uint8Array): number {
  // The native would move a short array out of V8's heap, which costs more than this loop.
  if (a.length > 64 && b.length > 64) return compareBytes(a, b);
  for (let i = 0; i < a.length && i < b.length; i++) if (a[i] !== b[i]) return a[i] < b[i] ? -1 : 1;
  return Math.sign(a.length - b.length);
}

/** The first match at or after `from`, or with `last` the last one at or before it. */
export function search(bytes: Uint8Array, pattern: Uint8Array, from: number, last: boolean): number {
  if (pattern.length === 0) return Math.max(0, Math.min(from, bytes.length));
  if (!last) return indexOfBytes(bytes, pattern, from);
  if (from < 0) return -1;
  if (pattern.length === 1) return Uint8Array.prototype.lastIndexOf.call(bytes, pattern[0], from);
  return lastIndexOfBytes(part(bytes, 0, Math.min(from + pattern.length, bytes.length)), pattern);
}
