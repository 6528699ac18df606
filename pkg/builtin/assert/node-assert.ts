// node:assert. Only what a passing assertion runs is here; the rest loads on first use.

import { AssertionError } from "./assertion-error.ts";

// Taking the class from here keeps it in this bundle, which saves every isolate a module.
export { AssertionError };

export interface Settings {
  diff?: "simple" | "full" | undefined;
  strict?: boolean;
  skipPrototype?: boolean;
}

/** The assertion that was called, and the settings of the Assert that it was called on. */
export interface Site {
  fn: { name: string };
  settings?: Settings | undefined;
}

let comparisons: typeof import("./deep-equal.ts") | undefined;
const deep = () => (comparisons ??= require("./deep-equal.ts") as typeof import("./deep-equal.ts"));
const thrown = () => require("./thrown.ts") as typeof import("./thrown.ts");
const failures = () => require("./failures.ts") as typeof import("./failures.ts");

const { is } = Object;
const { exec } = RegExp.prototype;
const settingsKey = Symbol("settings");
type Self = { [settingsKey]?: Settings } | undefined;

const site = (self: unknown, fn: Site["fn"]): Site => ({ fn, settings: (self as Self)?.[settingsKey] });

function named<F extends object>(name: string, fn: F): F {
  return Object.defineProperty(fn, "name", { value: name });
}

type Relation = (actual: unknown, expected: unknown, self: Self) => boolean;

function comparing(name: string, relation: Relation, holds: boolean, operator = name) {
  return named(name, function check(this: unknown, actual?: unknown, expected?: unknown, ...message: unknown[]): void {
    // biome-ignore lint/complexity/noArguments: a missing argument differs from an undefined one
    if (arguments.length < 2) throw failures().tooFewArguments();
    if (relation(actual, expected, this as Self) === holds) return;
    throw failures().failure(site(this, check), { actual, expected, operator }, message);
  });
}

function truthy(name: string) {
  return named(name, function check(this: unknown, ...args: unknown[]): void {
    if (!args[0]) throw failures().falsy(site(this, check), args);
  });
}

function matching(name: string, holds: boolean) {
  return named(name, function check(this: unknown, text: unknown, pattern: unknown, ...message: unknown[]): void {
    if (!(pattern instanceof RegExp)) throw failures().notARegExp(pattern);
    if (typeof text === "string" && (exec.call(pattern, text) !== null) === holds) return;
    throw failures().mismatch(site(this, check), text, pattern, message);
  });
}

// biome-ignore lint/suspicious/noDoubleEquals: this is the loose comparison
const loosely: Relation = (actual, expected) => actual == expected || is(actual, expected);
const deeply: Relation = (actual, expected) => deep().isDeepEqual(actual, expected);
const strictly: Relation = (a, b, self) => deep().isDeepStrictEqual(a, b, self?.[settingsKey]?.skipPrototype);
const partly: Relation = (actual, expected) => deep().isPartialStrictEqual(actual, expected);

export const assertions = {
  ok: truthy("ok"),
  equal: comparing("equal", loosely, true, "=="),
  notEqual: comparing("notEqual", loosely, false, "!="),
  strictEqual: comparing("strictEqual", is, true),
  notStrictEqual: comparing("notStrictEqual", is, false),
  deepEqual: comparing("deepEqual", deeply, true),
  notDeepEqual: comparing("notDeepEqual", deeply, false),
  deepStrictEqual: comparing("deepStrictEqual", strictly, true),
  notDeepStrictEqual: comparing("notDeepStrictEqual", strictly, false),
  partialDeepStrictEqual: comparing("partialDeepStrictEqual", partly, true),
  match: matching("match", true),
  doesNotMatch: matching("doesNotMatch", false),
  fail: function fail(this: unknown, message?: unknown): never {
    throw failures().failed(site(this, fail), message);
  },
  ifError: function ifError(this: unknown, value?: unknown): void {
    if (value !== null && value !== undefined) throw failures().unwantedError(site(this, ifError), value);
  },
  throws: function throws(this: unknown, fn: unknown, ...rest: unknown[]): void {
    thrown().expectError(site(this, throws), thrown().outcomeOf(fn), rest);
  },
  doesNotThrow: function doesNotThrow(this: unknown, fn: unknown, ...rest: unknown[]): void {
    thrown().expectNoError(site(this, doesNotThrow), thrown().outcomeOf(fn), rest);
  },
  rejects: async function rejects(this: unknown, source: unknown, ...rest: unknown[]): Promise<void> {
    thrown().expectError(site(this, rejects), await thrown().eventualOutcomeOf(source), rest);
  },
  doesNotReject: async function doesNotReject(this: unknown, source: unknown, ...rest: unknown[]): Promise<void> {
    thrown().expectNoError(site(this, doesNotReject), await thrown().eventualOutcomeOf(source), rest);
  },
};

const strictAliases = {
  equal: assertions.strictEqual,
  notEqual: assertions.notStrictEqual,
  deepEqual: assertions.deepStrictEqual,
  notDeepEqual: assertions.notDeepStrictEqual,
};

class Assert {
  AssertionError = AssertionError;

  constructor(options?: Settings) {
    const settings = { strict: true, ...options };
    if (settings.diff !== undefined) failures().validateDiff(settings.diff);
    Object.defineProperty(this, settingsKey, { value: settings });
    if (settings.strict) Object.assign(this, strictAliases);
  }
}
Object.assign(Assert.prototype, assertions);

const strict = truthy("strict");
const shared = { ...assertions, AssertionError, Assert, strict };
Object.assign(strict, shared, strictAliases);

export default Object.assign(truthy("assert"), shared);
