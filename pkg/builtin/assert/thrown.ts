// assert.throws and its three relatives.

import { brandOf } from "natives";
import { Brand } from "../core/brand.enum.ts";
import type { Site } from "./node-assert.ts";

/** What was thrown, or undefined if nothing was. */
export type Outcome = { error: unknown } | undefined;

type Bag = Record<string, unknown>;
type Validator = { (error: unknown): unknown; prototype?: unknown; name: string };

const deep = () => require("./deep-equal.ts") as typeof import("./deep-equal.ts");
const errors = () => require("../errors/errors.ts") as typeof import("../errors/errors.ts");
const explain = () => require("./thrown-failures.ts") as typeof import("./thrown-failures.ts");

const isRegExp = (value: unknown): value is RegExp => brandOf(value) === Brand.RegExp;
const isObject = (value: unknown): value is Bag => typeof value === "object" && value !== null;
const found = (pattern: RegExp, text: string) => RegExp.prototype.exec.call(pattern, text) !== null;
const isErrorClass = (fn: object) => Object.prototype.isPrototypeOf.call(Error, fn);
const isInstance = (value: unknown, fn: Validator) => fn.prototype !== undefined && value instanceof fn;

export function outcomeOf(fn: unknown): Outcome {
  if (typeof fn !== "function") throw errors().invalidArgType("fn", "Function", fn);
  try {
    fn();
    return undefined;
  } catch (error) {
    return { error };
  }
}

/** A function that throws before it returns a promise has not rejected, so its error passes through. */
export async function eventualOutcomeOf(source: unknown): Promise<Outcome> {
  const promise = typeof source === "function" ? source() : source;
  if (!isObject(promise) || typeof promise.then !== "function" || typeof promise.catch !== "function") {
    throw explain().notAPromise(source, promise);
  }
  try {
    await promise;
    return undefined;
  } catch (error) {
    return { error };
  }
}

/** `args` is [expected?, message?] or [message]. */
export function expectError(site: Site, outcome: Outcome, args: unknown[]): void {
  let [expected, message] = args;
  if (typeof expected === "string" && args.length === 1) {
    const error = outcome?.error;
    if ((isObject(error) ? error.message : error) === expected) throw explain().messageAsPattern(expected);
    [expected, message] = [undefined, expected];
  }
  if (expected !== undefined && typeof expected !== "object" && typeof expected !== "function") {
    throw errors().invalidArgType("error", ["Object", "Error", "Function", "RegExp"], expected);
  }
  if (!outcome) throw explain().nothingThrown(site, expected, message);
  if (expected) validate(site, outcome.error, expected, message);
}

function validate(site: Site, actual: unknown, expected: object, message: unknown): void {
  const options = { actual, expected, message };
  if (typeof expected === "function") {
    if (isInstance(actual, expected as Validator)) return;
    if (isErrorClass(expected)) throw explain().wrongClass(site, options, expected.name);
    const verdict = Reflect.apply(expected, {}, [actual]);
    if (verdict !== true) throw explain().refused(site, options, expected.name, verdict);
  } else if (isRegExp(expected)) {
    if (!found(expected, String(actual))) throw explain().wrongText(site, options, expected);
  } else if (!isObject(actual)) {
    throw explain().wrongProperties(site, options, actual, expected);
  } else {
    const wanted = expected as Bag;
    const names = Object.keys(wanted).concat(expected instanceof Error ? ["name", "message"] : []);
    if (names.length === 0) throw errors().invalidArgValue("error", expected, "may not be an empty object");
    const fits = (name: string) => propertyFits(actual, name, wanted[name]);
    if (names.every(fits)) return;
    const got = names.filter((name) => name in actual).map((name) => [name, actual[name]]);
    const want = names.map((name) => [name, fits(name) ? actual[name] : wanted[name]]);
    throw explain().wrongProperties(site, options, Object.fromEntries(got), Object.fromEntries(want));
  }
}

function propertyFits(error: Bag, name: string, expected: unknown): boolean {
  const actual = error[name];
  if (typeof actual === "string") return actual === expected || (isRegExp(expected) && found(expected, actual));
  return name in error && deep().isDeepStrictEqual(actual, expected);
}

/** An error other than the one named passes through. */
export function expectNoError(site: Site, outcome: Outcome, args: unknown[]): void {
  if (!outcome) return;
  const [expected, message] = typeof args[0] === "string" ? [undefined, args[0]] : args;
  if (expected && !isNamed(outcome.error, expected)) throw outcome.error;
  throw explain().unwanted(site, { actual: outcome.error, expected, message });
}

function isNamed(error: unknown, expected: unknown): boolean {
  if (isRegExp(expected)) return found(expected, String(error));
  if (typeof expected !== "function") throw errors().invalidArgType("expected", ["Function", "RegExp"], expected);
  if (isInstance(error, expected as Validator)) return true;
  return !isErrorClass(expected) && Reflect.apply(expected, {}, [error]) === true;
}
