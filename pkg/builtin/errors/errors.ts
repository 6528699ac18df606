// Node's coded errors and argument checks, shared by every builtin.

import { codedToString } from "../core/core.ts";

export type CodedError = Error & { code: string };
// biome-ignore lint/suspicious/noExplicitAny: the type of every function
export type AnyFunction = (...args: any[]) => any;

function show(value: unknown, depth = 2): string {
  return (require("../inspect/inspect.ts") as typeof import("../inspect/inspect.ts")).inspect(value, { depth });
}

/** An error with a `code`, which shows in its stack and its string form as in Node. */
export function nodeError(Base: new (message: string) => Error, code: string, message: string): CodedError {
  const error = new Base(message) as CodedError;
  Object.defineProperty(error, "toString", { value: codedToString, writable: true, configurable: true });
  error.code = code;
  return error;
}

function subject(name: string): string {
  return name.endsWith(" argument") ? name : `"${name}" ${name.includes(".") ? "property" : "argument"}`;
}

function orList(items: readonly string[]): string {
  return items.length < 3 ? items.join(" or ") : `${items.slice(0, -1).join(", ")}, or ${items.at(-1)}`;
}

/** How an error message names a value of the wrong type. */
export function describeType(value: unknown): string {
  if (value == null) return `${value}`;
  if (typeof value === "function") return `function ${value.name}`;
  if (typeof value === "object") {
    const name = value.constructor?.name;
    return name ? `an instance of ${name}` : show(value, -1);
  }
  const short = typeof value === "string" && value.length > 28 ? `${value.slice(0, 25)}...` : value;
  return `type ${typeof value} (${show(short)})`;
}

const typeNames = /^(string|[fF]unction|number|[oO]bject|boolean|bigint|symbol)$/;

/** `expected` holds `typeof` names, class names or phrases. */
export function invalidArgType(name: string, expected: string | readonly string[], actual: unknown): CodedError {
  const all = typeof expected === "string" ? [expected] : expected;
  const isClass = (item: string) => !typeNames.test(item) && /^[A-Z][a-zA-Z0-9]*$/.test(item);
  const objectIsClass = all.some(isClass);
  const classes = all.filter(isClass);
  const types: string[] = [];
  for (const type of all.filter((item) => typeNames.test(item)).map((item) => item.toLowerCase())) {
    if (type === "object" && objectIsClass) classes.push("Object");
    else types.push(type);
  }
  const phrases = all.filter((item) => !typeNames.test(item) && !isClass(item));
  const parts = [
    types.length > 0 && `${types.length > 1 ? "one of" : "of"} type ${orList(types)}`,
    classes.length > 0 && `an instance of ${orList(classes)}`,
    phrases.length > 0 && `${phrases.length > 1 ? "one of " : /[A-Z]/.test(phrases[0]) ? "an " : ""}${orList(phrases)}`,
  ];
  const message = `The ${subject(name)} must be ${parts.filter(Boolean).join(" or ")}. Received ${describeType(actual)}`;
  return nodeError(TypeError, "ERR_INVALID_ARG_TYPE", message);
}

export function invalidArgValue(name: string, value: unknown, reason = "is invalid", Base = TypeError): CodedError {
  const shown = show(value);
  const received = shown.length > 128 ? `${shown.slice(0, 128)}...` : shown;
  const kind = name.includes(".") ? "property" : "argument";
  return nodeError(Base, "ERR_INVALID_ARG_VALUE", `The ${kind} '${name}' ${reason}. Received ${received}`);
}

/** `range` completes "It must be …". */
export function outOfRange(name: string, range: string, value: unknown): CodedError {
  const isLarge = (Number.isInteger(value) || typeof value === "bigint") && Math.abs(Number(value)) > 2 ** 32;
  const received = isLarge ? show(value).replace(/\B(?=(\d{3})+n?$)/g, "_") : show(value);
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${received}`;
  return nodeError(RangeError, "ERR_OUT_OF_RANGE", message);
}

export function missingArgs(...names: string[]): CodedError {
  const list = names.map((name) => `"${name}"`).join(" and ");
  return nodeError(
    TypeError,
    "ERR_MISSING_ARGS",
    `The ${list} argument${names.length > 1 ? "s" : ""} must be specified`,
  );
}

export function illegalConstructor(): CodedError {
  return nodeError(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
}

export function unknownEncoding(encoding: unknown): CodedError {
  const name = typeof encoding === "string" ? encoding : show(encoding);
  return nodeError(TypeError, "ERR_UNKNOWN_ENCODING", `Unknown encoding: ${name}`);
}

/** `what` names the API, such as "http2.connect". */
export function notSupported(what: string): CodedError {
  return nodeError(Error, "ERR_NOT_SUPPORTED", `${what} is not supported by avril`);
}

/** A function or class that exists under Node's name, and throws when it is called or constructed. */
export function unsupported(what: string): AnyFunction {
  function refuse(): never {
    throw notSupported(what);
  }
  return Object.defineProperty(refuse, "name", { value: what.slice(what.lastIndexOf(".") + 1) });
}

/** `unsupported` for each of the names, which spaces separate. */
export function unsupportedMembers(owner: string, names: string): Record<string, AnyFunction> {
  return Object.fromEntries(names.split(" ").map((name) => [name, unsupported(`${owner}.${name}`)]));
}

class AbortError extends Error {
  code = "ABORT_ERR";
  override name = "AbortError";
}

/** What Node's APIs reject with on an abort; `cause` is the signal's reason. */
export function abortError(cause?: unknown): CodedError {
  return new AbortError("The operation was aborted", cause === undefined ? undefined : { cause });
}

/** Emits a process warning, loading node:process if need be. */
export function emitWarning(warning: string | Error, type?: string, code?: string): void {
  (require("node:process") as { emitWarning: AnyFunction }).emitWarning(warning, type, code);
}

export function validateString(value: unknown, name: string): asserts value is string {
  if (typeof value !== "string") throw invalidArgType(name, "string", value);
}

export function validateBoolean(value: unknown, name: string): asserts value is boolean {
  if (typeof value !== "boolean") throw invalidArgType(name, "boolean", value);
}

export function validateFunction(value: unknown, name: string): asserts value is AnyFunction {
  if (typeof value !== "function") throw invalidArgType(name, "Function", value);
}

/** Refuses null, arrays and functions. */
export function validateObject(value: unknown, name: string): asserts value is object {
  if (typeof value !== "object" || value === null || Array.isArray(value)) throw invalidArgType(name, "Object", value);
}

export function validateArray(value: unknown, name: string): asserts value is unknown[] {
  if (!Array.isArray(value)) throw invalidArgType(name, "Array", value);
}

export function validateNumber(value: unknown, name: string, min?: number, max?: number): asserts value is number {
  if (typeof value !== "number") throw invalidArgType(name, "number", value);
  if ((min === undefined || value >= min) && (max === undefined || value <= max)) return;
  const bounds = [min !== undefined && `>= ${min}`, max !== undefined && `<= ${max}`];
  throw outOfRange(name, bounds.filter(Boolean).join(" && "), value);
}

export function validateInteger(
  value: unknown,
  name: string,
  min = Number.MIN_SAFE_INTEGER,
  max = Number.MAX_SAFE_INTEGER,
): asserts value is number {
  if (typeof value === "number" && !Number.isInteger(value)) throw outOfRange(name, "an integer", value);
  validateNumber(value, name, min, max);
}

export function validateOneOf<T>(value: unknown, name: string, allowed: readonly T[]): asserts value is T {
  if (allowed.includes(value as T)) return;
  const list = allowed.map((item) => (typeof item === "string" ? `'${item}'` : String(item))).join(", ");
  throw invalidArgValue(name, value, `must be one of: ${list}`);
}

export function validateBuffer(value: unknown, name = "buffer"): asserts value is ArrayBufferView {
  if (!ArrayBuffer.isView(value)) throw invalidArgType(name, ["Buffer", "TypedArray", "DataView"], value);
}

/** What Node's APIs need of an AbortSignal; they accept any that a library makes. */
export interface Signal {
  readonly aborted: boolean;
  readonly reason?: unknown;
  addEventListener(type: "abort", listener: (event?: unknown) => void, options?: { once?: boolean }): void;
  removeEventListener(type: "abort", listener: (event?: unknown) => void): void;
}

/** Accepts undefined. */
export function validateAbortSignal(value: unknown, name: string): asserts value is Signal | undefined {
  if (value === undefined || (typeof value === "object" && value !== null && "aborted" in value)) return;
  throw invalidArgType(name, "AbortSignal", value);
}
