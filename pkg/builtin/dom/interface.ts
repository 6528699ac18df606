// What every Web IDL interface has in common.

import { illegalConstructor, invalidArgType, missingArgs } from "../errors/errors.ts";

export const customInspect = Symbol.for("nodejs.util.inspect.custom");

export type InspectOptions = { depth?: number | null };
export type Inspect = (value: unknown, options: InspectOptions) => string;

interface Class<T> {
  readonly name: string;
  readonly prototype: T;
}

function hide(target: object, key: symbol, value: unknown, writable: boolean): void {
  Object.defineProperty(target, key, { value, writable, configurable: true });
}

/**
 * Gives a class its tag and enumerable members. `shown` says how instances print:
 * as these properties, or as the object that it returns.
 */
export function defineInterface<T extends object>(
  { prototype }: Class<T>,
  name: string,
  shown?: readonly (keyof T)[] | ((self: T) => object),
): void {
  for (const key of Object.getOwnPropertyNames(prototype)) {
    if (key !== "constructor") Object.defineProperty(prototype, key, { enumerable: true });
  }
  hide(prototype, Symbol.toStringTag, name, false);
  if (!shown) return;
  function print(this: T, depth: number | null, options: InspectOptions, inspect: Inspect): string {
    const title = this.constructor?.name || name;
    if (Object.hasOwn(this, "constructor") && this.constructor.prototype === this) return `Object [${name}] {}`;
    if (depth !== null && depth < 0) return `[${title}]`;
    const view = typeof shown === "function" ? shown(this) : Object.fromEntries((shown ?? []).map((k) => [k, this[k]]));
    return `${title} ${inspect(view, { ...options, depth })}`;
  }
  hide(prototype, customInspect, print, true);
}

/** Adds numbered constants to a class and its instances. */
export function defineConstants(owner: Class<object>, constants: Record<string, number>): void {
  for (const name in constants) {
    const descriptor = { value: constants[name], enumerable: true };
    Object.defineProperty(owner, name, descriptor);
    Object.defineProperty(owner.prototype, name, descriptor);
  }
}

/** Passed to a constructor that only builtins may call. */
export const internal = Symbol("internal");

export function refuseGuests(key: unknown): void {
  if (key !== internal) throw illegalConstructor();
}

/** Throws unless there are as many arguments as names. */
export function needArguments(count: number, first: string, second?: string): void {
  if (count < (second ? 2 : 1)) throw second ? missingArgs(first, second) : missingArgs(first);
}

const surrogate = /[\ud800-\udfff]/;

/** A string in which each lone surrogate has become U+FFFD. */
export function toUSVString(value: unknown): string {
  const text = `${value}`;
  return surrogate.test(text) ? text.replace(/[\ud800-\udfff]/gu, "\ufffd") : text;
}

export type BufferSource = ArrayBufferLike | ArrayBufferView;

export function isBufferSource(value: unknown): value is BufferSource {
  return ArrayBuffer.isView(value) || value instanceof ArrayBuffer || value instanceof SharedArrayBuffer;
}

/** The same memory as bytes. `name` is the argument's, for the error. */
export function bytesOf(source: unknown, name: string): Uint8Array {
  if (source instanceof Uint8Array) return source;
  if (!isBufferSource(source)) throw invalidArgType(name, ["ArrayBuffer", "TypedArray", "DataView"], source);
  if (source.byteLength === 0) return new Uint8Array(0); // it may be detached
  return ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(source);
}

/** A copy of the parts, end to end. */
export function joinBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}
