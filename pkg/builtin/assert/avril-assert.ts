// avril:assert: the strict half of node:assert under short names, with types that narrow.

import { AssertionError, assertions, type Site } from "./node-assert.ts";

export { AssertionError };

/**
 * What an error must be: an instance of a class, something whose text matches a pattern, or something with
 * these properties, where a pattern matches a string.
 */
export type ErrorPattern = (abstract new (...args: never[]) => unknown) | RegExp | Record<string, unknown>;

const failures = () => require("./failures.ts") as typeof import("./failures.ts");
const thrown = () => require("./thrown.ts") as typeof import("./thrown.ts");
const optional = (message: string | undefined) => (message === undefined ? [] : [message]);

/** Fails unless `value` is truthy. */
export function assert(value: unknown, message?: string): asserts value {
  if (!value) assertions.ok(value, message);
}

/** Fails if `value` is null or undefined. */
export function assertExists<T>(value: T, message?: string): asserts value is NonNullable<T> {
  if (value === null || value === undefined) throw unmet(assertExists, value, "to exist", message);
}

/** Compares structure: own enumerable properties, classes, and the contents of Maps, Sets, buffers and the like. */
export function assertEquals<T>(actual: T, expected: T, message?: string): void {
  if (!Object.is(actual, expected)) assertions.deepStrictEqual(actual, expected, ...optional(message));
}

/** The opposite of `assertEquals`. */
export function assertNotEquals<T>(actual: T, expected: T, message?: string): void {
  assertions.notDeepStrictEqual(actual, expected, ...optional(message));
}

/** Compares with `Object.is`. */
export function assertStrictEquals<T>(actual: unknown, expected: T, message?: string): asserts actual is T {
  assertions.strictEqual(actual, expected, ...optional(message));
}

/** The opposite of `assertStrictEquals`. */
export function assertNotStrictEquals<T>(actual: T, expected: T, message?: string): void {
  assertions.notStrictEqual(actual, expected, ...optional(message));
}

/** Like `assertEquals`, but at every depth `actual` may hold more than `expected`. */
export function assertObjectMatch(actual: object, expected: object, message?: string): void {
  assertions.partialDeepStrictEqual(actual, expected, ...optional(message));
}

/** Fails if the numbers are further apart than `tolerance`. */
export function assertAlmostEquals(actual: number, expected: number, tolerance = 1e-7, message?: string): void {
  if (Object.is(actual, expected) || Math.abs(actual - expected) <= tolerance) return;
  throw unmet(assertAlmostEquals, actual, `to be within ${tolerance} of ${expected}`, message);
}

/** Fails unless `value instanceof type`. */
export function assertInstanceOf<T>(
  value: unknown,
  type: abstract new (...args: never[]) => T,
  message?: string,
): asserts value is T {
  if (!(value instanceof type)) throw unmet(assertInstanceOf, value, `to be an instance of ${type.name}`, message);
}

/** Fails unless `pattern` matches somewhere in `text`. */
export function assertMatch(text: string, pattern: RegExp, message?: string): void {
  assertions.match(text, pattern, ...optional(message));
}

/** The opposite of `assertMatch`. */
export function assertNotMatch(text: string, pattern: RegExp, message?: string): void {
  assertions.doesNotMatch(text, pattern, ...optional(message));
}

/** Fails unless `part` is in `text`. */
export function assertStringIncludes(text: string, part: string, message?: string): void {
  if (typeof text === "string" && text.includes(part)) return;
  throw unmet(assertStringIncludes, text, `to include ${JSON.stringify(part)}`, message);
}

/** Fails unless `fn` throws, and returns what it threw. `includes` must be in the error's message. */
export function assertThrows(fn: () => unknown, expected?: ErrorPattern, includes?: string): unknown {
  return caught(assertThrows, thrown().outcomeOf(fn), expected, includes);
}

/** `assertThrows` for a promise, or for a function that returns one. */
export async function assertRejects(
  source: Promise<unknown> | (() => Promise<unknown>),
  expected?: ErrorPattern,
  includes?: string,
): Promise<unknown> {
  return caught(assertRejects, await thrown().eventualOutcomeOf(source), expected, includes);
}

/** Always fails. */
export function fail(message?: string): never {
  return assertions.fail(message);
}

function caught(
  fn: Site["fn"],
  outcome: { error: unknown } | undefined,
  expected: unknown,
  includes?: string,
): unknown {
  thrown().expectError({ fn }, outcome, [expected, undefined]);
  const error = outcome?.error;
  if (includes !== undefined) assertStringIncludes(error instanceof Error ? error.message : String(error), includes);
  return error;
}

function unmet(fn: Site["fn"], actual: unknown, expectation: string, message: string | undefined): Error {
  return failures().unmet({ fn }, actual, expectation, message);
}
