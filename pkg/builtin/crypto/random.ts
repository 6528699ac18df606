import * as ops from "ops:crypto";
import type { Buffer } from "../buffer/buffer.ts";
import { nextTick } from "../core/core.ts";
import { type AnyFunction, invalidArgType, outOfRange, validateFunction, validateNumber } from "../errors/errors.ts";
import { buffers } from "./bytes.ts";

type Target = ArrayBufferLike | (ArrayBufferView & { BYTES_PER_ELEMENT?: number });

let pool: Uint8Array | undefined;
let poolLeft = 0;

/** Short values come from a pool, since a call into Go costs more than they do. */
function randomByte(): number {
  pool ??= new Uint8Array(2048);
  if (poolLeft === 0) {
    ops.fillRandom(pool);
    poolLeft = pool.length;
  }
  return pool[--poolLeft];
}

export function randomBytes(size: number, callback?: AnyFunction): Buffer | undefined {
  validateNumber(size, "size", 0, 2 ** 31 - 1);
  if (callback !== undefined) validateFunction(callback, "callback");
  const bytes = buffers().Buffer.alloc(size);
  if (size > 64) ops.fillRandom(bytes);
  else for (let i = 0; i < bytes.length; i++) bytes[i] = randomByte();
  if (!callback) return bytes;
  nextTick(callback, null, bytes);
  return undefined;
}

/** `offset` and `size` count the elements of a typed array. */
export function randomFillSync<T extends Target>(target: T, offset = 0, size?: number): T {
  const isView = ArrayBuffer.isView(target);
  if (!isView && !(target instanceof ArrayBuffer || target instanceof SharedArrayBuffer)) {
    throw invalidArgType("buf", ["ArrayBuffer", "ArrayBufferView"], target);
  }
  const unit = (isView && (target as Uint8Array).BYTES_PER_ELEMENT) || 1;
  const length = target.byteLength / unit;
  validateNumber(offset, "offset", 0, length);
  if (size !== undefined) validateNumber(size, "size", 0, 2 ** 31 - 1);
  const count = size ?? length - offset;
  if (offset + count > length) throw outOfRange("size + offset", `<= ${length}`, offset + count);
  const [memory, start] = isView ? [target.buffer, target.byteOffset] : [target as ArrayBufferLike, 0];
  ops.fillRandom(new Uint8Array(memory, start + offset * unit, count * unit));
  return target;
}

export function randomFill(target: Target, ...rest: unknown[]): void {
  const callback = rest.pop();
  validateFunction(callback, "callback");
  nextTick(callback, null, randomFillSync(target, ...(rest as number[])));
}

const range48 = 2 ** 48;

function random48(): number {
  let value = 0;
  for (let i = 0; i < 6; i++) value = value * 256 + randomByte();
  return value;
}

export function randomInt(...args: unknown[]): number | undefined {
  const [min, max, callback] = (args[1] === undefined || typeof args[1] === "function" ? [0, ...args] : args) as [
    number,
    number,
    AnyFunction?,
  ];
  if (callback !== undefined) validateFunction(callback, "callback");
  if (!Number.isSafeInteger(min)) throw invalidArgType("min", "a safe integer", min);
  if (!Number.isSafeInteger(max)) throw invalidArgType("max", "a safe integer", max);
  if (max <= min) throw outOfRange("max", `greater than the value of "min" (${min})`, max);
  const range = max - min;
  if (range >= range48) throw outOfRange("max - min", `<= ${range48 - 1}`, range);
  // Values past the last whole multiple of the range would favour its low end.
  let value: number;
  do value = random48();
  while (value >= range48 - (range48 % range));
  if (!callback) return min + (value % range);
  nextTick(callback, undefined, min + (value % range));
  return undefined;
}
