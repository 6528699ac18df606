// Captured before any guest code runs, so that replacing a global cannot disturb the loop or fake a verdict.

import { brandOf } from "natives";
import { Brand } from "./brand.enum.ts";

export const apply = Reflect.apply;
export const defineProperty = Object.defineProperty;
export const parseJSON = JSON.parse;
export const NativePromise = Promise;
export const NativeError = Error;
const setPrototypeOf = Object.setPrototypeOf;
const promiseThen = Promise.prototype.then;

export function then<T>(promise: Promise<T>, ok: (value: T) => unknown, fail?: (error: unknown) => unknown): unknown {
  return apply(promiseThen, promise, [ok, fail]);
}

/** Calls `ok` or `fail` once `value` settles, and returns true; returns false if it is no promise or thenable. */
export function observe(value: unknown, ok: () => void, fail: (error: unknown) => void): boolean {
  if (value === null || (typeof value !== "object" && typeof value !== "function")) return false;
  if (brandOf(value) === Brand.Promise) {
    then(value as Promise<unknown>, ok, fail);
    return true;
  }
  if (typeof (value as PromiseLike<unknown>).then !== "function") return false;
  then(new NativePromise((resolve) => resolve(value)), ok, fail);
  return true;
}

/** A table that no change to Object.prototype reaches. */
export function table<V>(): Record<number | string, V | undefined> {
  return { __proto__: null } as unknown as Record<number | string, V | undefined>;
}

/** An array without methods, whose indexes no change to Array.prototype reaches. */
export function list<V>(): { [index: number]: V; readonly length: number } {
  return setPrototypeOf([], null);
}
