import * as ops from "ops:modules";
import { apply, defineProperty, NativeError } from "./intrinsics.ts";

/** Go's op.Error. */
export interface Exception {
  name?: string;
  message: string;
  code?: string;
  props?: Record<string, unknown>;
  frames?: string;
}

const standard = { __proto__: null, Error, TypeError, RangeError, SyntaxError } as unknown as Record<
  string,
  ErrorConstructor | undefined
>;
const errorToString = Error.prototype.toString;

/** The `toString` of Node's coded errors, whose stacks show the code too. */
export function codedToString(this: Error & { code?: string }): string {
  return `${this.name} [${this.code}]: ${this.message}`;
}

export function makeError({ name = "Error", message, code, props, frames }: Exception): Error {
  const error = new (standard[name] ?? NativeError)(message) as Error & Record<string, unknown>;
  if (!standard[name]) defineProperty(error, "name", { value: name, writable: true, configurable: true });
  if (frames) locateError(error, frames);
  if (code) error.code = code;
  for (const key in props) error[key] = props[key];
  return error;
}

/** Puts unmapped stack lines above the error's own. */
export function locateError(error: Error, frames: string): void {
  const header = apply(errorToString, error, []);
  error.stack = `${header}\n${ops.remapStack(frames)}${`${error.stack}`.slice(header.length)}`;
}

/** V8 calls this when `error.stack` is first read. */
export function prepareStack(error: Error, sites: object[]): unknown {
  const custom = NativeError.prepareStackTrace;
  if (typeof custom === "function") return apply(custom, NativeError, [error, sites]);
  let frames = "";
  for (let i = 0; i < sites.length; i++) frames += `${i ? "\n" : ""}    at ${sites[i]}`;
  frames &&= ops.remapStack(frames);
  return apply(error.toString === codedToString ? codedToString : errorToString, error, []) + (frames && `\n${frames}`);
}
