// Making buffers. Small ones are cut from a shared pool, since an ArrayBuffer is slow to create.

import { brandOf } from "natives";
import { Brand } from "../core/brand.enum.ts";
import { invalidArgType, unknownEncoding, validateNumber } from "../errors/errors.ts";
import type { Buffer } from "./buffer.ts";
import { type Codec, findCodec, utf8 } from "./codecs.ts";
import { outOfBounds } from "./numbers.ts";

export const maxLength = Number.MAX_SAFE_INTEGER;

/** Makes objects with Buffer's prototype at the speed of a typed array. */
export const Bytes = class extends Uint8Array {
  // The default constructor spreads its arguments, which is slower
  constructor(source: ArrayBuffer, offset?: number, length?: number) {
    super(source, offset, length);
  }
} as unknown as new (
  source: number | ArrayBufferLike | ArrayLike<number>,
  offset?: number,
  length?: number,
) => Buffer;

export const settings = { poolSize: 65536 };

let pool: Buffer | undefined;
let poolMemory: ArrayBufferLike;
let used = 0;

/** The pool, with at least `size` bytes free. A detached one has length 0, and so is replaced. */
function poolFor(size: number): Buffer {
  if (pool === undefined || used + size > pool.length) {
    // Most files make a few small buffers, so the first pool is small.
    pool = new Bytes(pool === undefined && size <= 8192 ? 8192 : settings.poolSize);
    poolMemory = pool.buffer;
    used = 0;
  }
  return pool;
}

function take(size: number): Buffer {
  const bytes = new Bytes(poolMemory, used, size);
  used = (used + size + 7) & ~7;
  return bytes;
}

export function allocate(size: number): Buffer {
  if (size === 0 || size >= settings.poolSize >>> 1) return new Bytes(size);
  poolFor(size);
  return take(size);
}

export function validateSize(size: unknown): asserts size is number {
  validateNumber(size, "size", 0, maxLength);
}

export function codecOf(encoding: unknown): Codec {
  const codec = encoding === undefined ? utf8 : findCodec(encoding);
  if (!codec) throw unknownEncoding(encoding);
  return codec;
}

export function fromString(text: string, encoding?: unknown): Buffer {
  const codec = typeof encoding === "string" && encoding !== "" ? codecOf(encoding) : utf8;
  if (text === "") return new Bytes(0);
  // Reserving the worst case saves a pass over a short string.
  const size = codec === utf8 && text.length < 1024 ? text.length * 3 : codec.byteLength(text);
  if (size < settings.poolSize >>> 1) {
    const target = poolFor(size);
    return take(codec.write(text, target, used, size));
  }
  const bytes = new Bytes(size);
  const written = codec.write(text, bytes, 0, size);
  return written === size ? bytes : new Bytes(bytes.buffer, 0, written);
}

export function isAnyArrayBuffer(value: unknown): value is ArrayBufferLike {
  const brand = brandOf(value);
  return brand === Brand.ArrayBuffer || brand === Brand.SharedArrayBuffer;
}

function overMemory(memory: ArrayBufferLike, offset: unknown, length: unknown): Buffer {
  const start = Number(offset) || 0;
  const room = memory.byteLength - start;
  if (room < 0) throw outOfBounds("offset");
  if (length === undefined) return new Bytes(memory, start);
  const size = Math.max(Number(length) || 0, 0);
  if (size > room) throw outOfBounds("length");
  return new Bytes(memory, start, size);
}

export function copyOf(items: ArrayLike<number>): Buffer {
  if (!(items.length > 0)) return new Bytes(0);
  const bytes = allocate(items.length);
  bytes.set(items);
  return bytes;
}

export function from(value: unknown, encodingOrOffset?: unknown, length?: unknown): Buffer {
  if (typeof value === "string") return fromString(value, encodingOrOffset);
  if (value instanceof Uint8Array || Array.isArray(value)) return copyOf(value);
  if (typeof value === "object" && value !== null) {
    if (isAnyArrayBuffer(value)) return overMemory(value, encodingOrOffset, length);
    const object = value as Record<string | symbol, unknown>;
    const inner: unknown = object.valueOf?.();
    if (inner != null && inner !== value && (typeof inner === "string" || typeof inner === "object")) {
      return from(inner, encodingOrOffset, length);
    }
    if (object.length !== undefined || isAnyArrayBuffer(object.buffer)) {
      return typeof object.length === "number" ? copyOf(value as ArrayLike<number>) : new Bytes(0);
    }
    if (object.type === "Buffer" && Array.isArray(object.data)) return copyOf(object.data);
    const convert = object[Symbol.toPrimitive];
    const primitive: unknown = typeof convert === "function" && convert.call(value, "string");
    if (typeof primitive === "string") return fromString(primitive, encodingOrOffset);
  }
  throw invalidArgType("first argument", ["string", "Buffer", "ArrayBuffer", "Array", "Array-like Object"], value);
}
