// Buffer's methods, apart from those for numbers.

import { invalidArgType, invalidArgValue, nodeError, outOfRange, validateInteger } from "../errors/errors.ts";
import { Bytes, codecOf, from, fromString, maxLength } from "./allocate.ts";
import type { Buffer } from "./buffer.ts";
import { part } from "./codecs.ts";
import { compare, search } from "./search.ts";

type Self = Uint8Array;
type Pattern = string | number | Uint8Array;

const fillBytes = Uint8Array.prototype.fill;
const oneByte = new Uint8Array(1);
export const limits = { inspectMaxBytes: 50 };

export function validateBytes(value: unknown, name: string): asserts value is Uint8Array {
  if (!(value instanceof Uint8Array)) throw invalidArgType(name, ["Buffer", "Uint8Array"], value);
}

/** An index as `slice` reads it: negative counts from the end. */
function clamp(index: number | undefined, length: number, otherwise: number): number {
  if (index === undefined) return otherwise;
  const whole = Math.trunc(index) || 0;
  return whole < 0 ? Math.max(length + whole, 0) : Math.min(whole, length);
}

function offsetOr(value: unknown, name: string, otherwise: number, max = maxLength): number {
  if (value === undefined) return otherwise;
  validateInteger(value, name, 0, max);
  return value;
}

function copyIndex(value: number | undefined, name: string, otherwise: number): number {
  if (value === undefined) return otherwise;
  const index = Number.isInteger(value) ? value : Math.floor(value) || 0;
  if (index < 0) throw outOfRange(name, ">= 0", index);
  return index;
}

function locate(self: Self, value: Pattern, offset: unknown, encoding: unknown, last: boolean): number {
  if (typeof offset === "string") return locate(self, value, undefined, offset, last);
  let at = Math.trunc(offset as number);
  if (Number.isNaN(at)) at = last ? self.length : 0;
  if (at < 0) at += self.length;
  if (typeof value === "number") {
    oneByte[0] = value;
    return search(self, oneByte, at, last);
  }
  if (typeof value !== "string" && !(value instanceof Uint8Array)) {
    throw invalidArgType("value", ["number", "string", "Buffer", "Uint8Array"], value);
  }
  const codec = typeof value === "string" || typeof encoding === "string" ? codecOf(encoding) : undefined;
  const pattern = typeof value === "string" ? fromString(value, codec?.name) : value;
  let found = search(self, pattern, at, last);
  while (codec?.name === "utf16le" && found % 2 === 1 && pattern.length > 0) {
    found = search(self, pattern, found + (last ? -1 : 1), last);
  }
  return found;
}

function swap<T extends Self>(self: T, size: number): T {
  if (self.length % size !== 0) {
    throw nodeError(RangeError, "ERR_INVALID_BUFFER_SIZE", `Buffer size must be a multiple of ${size * 8}-bits`);
  }
  for (let start = 0; start < self.length; start += size) {
    for (let low = start, high = start + size - 1; low < high; low++, high--) {
      const byte = self[low];
      self[low] = self[high];
      self[high] = byte;
    }
  }
  return self;
}

function patternOf(value: string | ArrayBufferView, encoding: unknown): Uint8Array {
  if (typeof value !== "string") return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (encoding != null && typeof encoding !== "string") throw invalidArgType("encoding", "string", encoding);
  return fromString(value, encoding);
}

function view(self: Self, start?: number, end?: number): Buffer {
  const first = clamp(start, self.length, 0);
  return new Bytes(self.buffer, self.byteOffset + first, Math.max(clamp(end, self.length, self.length) - first, 0));
}

export const methods = {
  toString(this: Self, encoding?: string, start?: number, end?: number): string {
    const first = start === undefined || !(start > 0) ? 0 : Math.trunc(start);
    const last = end === undefined || end > this.length ? this.length : Math.trunc(end) || 0;
    return last <= first ? "" : codecOf(encoding).slice(this, first, last);
  },
  write(this: Self, text: string, offset?: number | string, length?: number | string, encoding?: string): number {
    if (typeof offset === "string" && length === undefined) return methods.write.call(this, text, 0, offset);
    if (offset === undefined && (length !== undefined || encoding)) return methods.write.call(this, text);
    const start = offsetOr(offset, "offset", 0, this.length);
    const codec = codecOf((typeof length === "string" ? length : encoding) || undefined);
    const most = typeof length === "string" ? this.length : offsetOr(length, "length", this.length, this.length);
    if (typeof text !== "string") throw nodeError(TypeError, "ERR_INVALID_ARG_TYPE", "argument must be a string");
    return codec.write(text, this, start, Math.min(most, this.length - start));
  },
  toJSON(this: Self): { type: "Buffer"; data: number[] } {
    const data = new Array<number>(this.length);
    for (let i = 0; i < data.length; i++) data[i] = this[i];
    return { type: "Buffer", data };
  },
  subarray(this: Self, start?: number, end?: number): Buffer {
    return view(this, start, end);
  },
  slice(this: Self, start?: number, end?: number): Buffer {
    return view(this, start, end);
  },
  copy(this: Self, target: Uint8Array, targetStart?: number, sourceStart?: number, sourceEnd?: number): number {
    if (!ArrayBuffer.isView(target)) throw invalidArgType("target", ["Buffer", "Uint8Array"], target);
    const to = copyIndex(targetStart, "targetStart", 0);
    const start = Math.floor(sourceStart as number) || 0;
    if (start < 0 || start > this.length) throw outOfRange("sourceStart", `>= 0 && <= ${this.length}`, start);
    const end = Math.min(copyIndex(sourceEnd, "sourceEnd", this.length), this.length);
    const count = Math.min(end - start, target.byteLength - to);
    if (count <= 0) return 0;
    (target instanceof Uint8Array ? target : patternOf(target, undefined)).set(part(this, start, start + count), to);
    return count;
  },
  equals(this: Self, other: Uint8Array): boolean {
    validateBytes(other, "otherBuffer");
    return this.length === other.length && compare(this, other) === 0;
  },
  compare(
    this: Self,
    target: Uint8Array,
    targetStart?: number,
    targetEnd?: number,
    start?: number,
    end?: number,
  ): number {
    validateBytes(target, "target");
    const theirStart = offsetOr(targetStart, "targetStart", 0);
    const theirEnd = offsetOr(targetEnd, "targetEnd", target.length, target.length);
    const ourStart = offsetOr(start, "sourceStart", 0);
    const ourEnd = offsetOr(end, "sourceEnd", this.length, this.length);
    return compare(
      part(this, Math.min(ourStart, ourEnd), ourEnd),
      part(target, Math.min(theirStart, theirEnd), theirEnd),
    );
  },
  indexOf(this: Self, value: Pattern, offset?: number | string, encoding?: string): number {
    return locate(this, value, offset, encoding, false);
  },
  lastIndexOf(this: Self, value: Pattern, offset?: number | string, encoding?: string): number {
    return locate(this, value, offset, encoding, true);
  },
  includes(this: Self, value: Pattern, offset?: number | string, encoding?: string): boolean {
    return locate(this, value, offset, encoding, false) >= 0;
  },
  fill(this: Self, value: Pattern, offset?: number | string, end?: number | string, encoding?: string): Buffer {
    if (typeof value === "string") {
      if (typeof offset === "string") return methods.fill.call(this, value, 0, this.length, offset);
      if (typeof end === "string") return methods.fill.call(this, value, offset, this.length, end);
    }
    const start = offsetOr(offset, "offset", 0);
    const stop = offset === undefined ? this.length : offsetOr(end, "end", this.length, this.length);
    if (value === "" || (typeof value !== "string" && !ArrayBuffer.isView(value))) {
      return fillBytes.call(this, Number(value), start, stop) as Buffer;
    }
    const pattern = patternOf(value, encoding);
    if (start >= stop) return this as Buffer;
    if (pattern.length === 0) throw invalidArgValue("value", value);
    let done = Math.min(pattern.length, stop - start);
    this.set(part(pattern, 0, done), start);
    for (; start + done < stop; done *= 2) this.copyWithin(start + done, start, Math.min(start + done, stop - done));
    return this as Buffer;
  },
  swap16(this: Self): Buffer {
    return swap(this as Buffer, 2);
  },
  swap32(this: Self): Buffer {
    return swap(this as Buffer, 4);
  },
  swap64(this: Self): Buffer {
    return swap(this as Buffer, 8);
  },
  inspect(this: Self, _depth?: number, options?: object): string {
    const { inspectBuffer } = require("./inspect-buffer.ts") as typeof import("./inspect-buffer.ts");
    const head = from(part(this, 0, Math.min(this.length, limits.inspectMaxBytes)));
    return inspectBuffer(this, head.toString("hex"), options);
  },
};
