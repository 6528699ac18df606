import { invalidArgType, validateArray, validateInteger } from "../errors/errors.ts";
import { allocate, Bytes, codecOf, copyOf, from, isAnyArrayBuffer, settings, validateSize } from "./allocate.ts";
import { findCodec, part, utf8 } from "./codecs.ts";
import { limits, methods, validateBytes } from "./methods.ts";
import { numberMethods } from "./numbers.ts";
import { compare } from "./search.ts";

export type { Encoding } from "./codecs.ts";
export { findCodec, limits };

type NumberMethods = typeof numberMethods;
type Pattern = string | number | Uint8Array;

export interface Buffer extends Uint8Array<ArrayBuffer>, NumberMethods {
  toString(encoding?: string, start?: number, end?: number): string;
  toJSON(): { type: "Buffer"; data: number[] };
  write(text: string, offset?: number | string, length?: number | string, encoding?: string): number;
  fill(value: Pattern, offset?: number | string, end?: number | string, encoding?: string): this;
  subarray(start?: number, end?: number): Buffer;
  slice(start?: number, end?: number): Buffer;
  copy(target: Uint8Array, targetStart?: number, sourceStart?: number, sourceEnd?: number): number;
  equals(other: Uint8Array): boolean;
  compare(target: Uint8Array, targetStart?: number, targetEnd?: number, start?: number, end?: number): number;
  indexOf(value: Pattern, offset?: number | string, encoding?: string): number;
  lastIndexOf(value: Pattern, offset?: number | string, encoding?: string): number;
  includes(value: Pattern, offset?: number | string, encoding?: string): boolean;
  swap16(): this;
  swap32(): this;
  swap64(): this;
}

// Not methods, which `new` refuses: form-data calls `new Buffer.alloc(0)`.
function alloc(size: number, fill?: string | number | Uint8Array, encoding?: string): Buffer {
  validateSize(size);
  const bytes = new Bytes(size);
  return fill === undefined || fill === 0 || size === 0 ? bytes : bytes.fill(fill, 0, bytes.length, encoding);
}

function allocUnsafe(size: number): Buffer {
  validateSize(size);
  return allocate(Math.trunc(size));
}

function allocUnsafeSlow(size: number): Buffer {
  validateSize(size);
  return new Bytes(size);
}

const statics = {
  from,
  of: (...items: number[]): Buffer => copyOf(items),
  copyBytesFrom(view: Uint8Array, offset = 0, length?: number): Buffer {
    if (!ArrayBuffer.isView(view) || view instanceof DataView) throw invalidArgType("view", ["TypedArray"], view);
    validateInteger(offset, "offset", 0);
    if (length !== undefined) validateInteger(length, "length", 0);
    const chosen = view.subarray(offset, length === undefined ? undefined : offset + length);
    return copyOf(new Uint8Array(chosen.buffer, chosen.byteOffset, chosen.byteLength));
  },
  alloc,
  allocUnsafe,
  allocUnsafeSlow,
  isBuffer: (value: unknown): value is Buffer => value instanceof Bytes,
  isEncoding: (encoding: unknown): boolean => typeof encoding === "string" && findCodec(encoding) !== undefined,
  compare(a: Uint8Array, b: Uint8Array): number {
    validateBytes(a, "buf1");
    validateBytes(b, "buf2");
    return compare(a, b);
  },
  concat(list: readonly Uint8Array[], totalLength?: number): Buffer {
    validateArray(list, "list");
    if (list.length === 0) return new Bytes(0);
    let total = 0;
    for (let i = 0; i < list.length; i++) {
      if (!(list[i] instanceof Uint8Array)) validateBytes(list[i], `list[${i}]`);
      total += list[i].length;
    }
    if (totalLength !== undefined) validateInteger(totalLength, "length", 0);
    const joined = allocate(totalLength ?? total);
    let at = 0;
    for (let i = 0; i < list.length && at < joined.length; i++) {
      const count = Math.min(list[i].length, joined.length - at);
      joined.set(part(list[i], 0, count), at);
      at += count;
    }
    return at < joined.length ? joined.fill(0, at) : joined;
  },
  byteLength(value: string | ArrayBufferView | ArrayBufferLike, encoding?: string): number {
    if (typeof value === "string") return ((encoding && findCodec(encoding)) || utf8).byteLength(value);
    if (ArrayBuffer.isView(value) || isAnyArrayBuffer(value)) return value.byteLength;
    throw invalidArgType("string", ["string", "Buffer", "ArrayBuffer"], value);
  },
};

export type BufferConstructor = typeof statics & {
  new (value: unknown, encodingOrOffset?: unknown, length?: number): Buffer;
  prototype: Buffer;
  poolSize: number;
};

// The bundler renames a top-level `Buffer`. The key gives the function its name without changing it afterwards,
// which would make it a hash table to V8, and every `instanceof Buffer` four times slower.
export const { Buffer } = {
  // biome-ignore lint/complexity/useArrowFunction: `new Buffer()` must work
  Buffer: function (value: unknown, encodingOrOffset?: unknown, length?: number) {
    if (typeof value !== "number") return from(value, encodingOrOffset, length);
    if (typeof encodingOrOffset === "string") throw invalidArgType("string", "string", value);
    return statics.alloc(value);
  } as unknown as BufferConstructor,
};

const prototype = Bytes.prototype as Record<string | symbol, unknown>;
Buffer.prototype = Bytes.prototype;
prototype.constructor = Buffer;
Object.setPrototypeOf(Buffer, Uint8Array);
Object.assign(Buffer, statics);
Object.defineProperties(Buffer, {
  poolSize: { enumerable: true, get: () => settings.poolSize, set: (size: number) => (settings.poolSize = size) },
  [Symbol.species]: { value: Bytes, configurable: true },
});

Object.assign(prototype, methods, numberMethods);
prototype.toLocaleString = methods.toString;
prototype[Symbol.for("nodejs.util.inspect.custom")] = methods.inspect;
for (const name in numberMethods) if (name.includes("UInt")) prototype[name.replace("UInt", "Uint")] = prototype[name];

// Undocumented, but parsers call them for speed.
for (const name of ["utf8", "latin1", "ascii", "ucs2", "hex", "base64", "base64url"]) {
  const codec = codecOf(name);
  prototype[`${name}Slice`] = function (this: Buffer, start = 0, end = this.length) {
    return methods.toString.call(this, codec.name, start, end);
  };
  prototype[`${name}Write`] = function (this: Buffer, text: string, offset = 0, length = this.length) {
    return methods.write.call(this, text, offset, Math.min(length, this.length), codec.name);
  };
}

Object.defineProperties(prototype, {
  parent: {
    get(this: unknown) {
      return this instanceof Bytes ? this.buffer : undefined;
    },
  },
  offset: {
    get(this: unknown) {
      return this instanceof Bytes ? this.byteOffset : undefined;
    },
  },
});

/** A Buffer over the same memory. */
export function asBuffer(view: ArrayBufferView): Buffer {
  return view instanceof Bytes ? view : new Bytes(view.buffer, view.byteOffset, view.byteLength);
}
