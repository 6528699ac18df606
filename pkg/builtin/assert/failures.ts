// The errors that failed assertions throw.

import { failingCall } from "ops:assert";
import { brandOf } from "natives";
import { Brand } from "../core/brand.enum.ts";
import { invalidArgType, missingArgs, nodeError, validateOneOf } from "../errors/errors.ts";
import { format, inspect } from "../inspect/inspect.ts";
import type { AssertionErrorOptions } from "./assertion-error.ts";
import { AssertionError, type Site } from "./node-assert.ts";

export function isError(value: unknown): value is Error {
  return value instanceof Error || brandOf(value) === Brand.Error;
}

export const tooFewArguments = () => missingArgs("actual", "expected");
export const notARegExp = (value: unknown) => invalidArgType("regexp", "RegExp", value);
export const validateDiff = (value: unknown) => validateOneOf(value, "options.diff", ["simple", "full"]);

export function ambiguous(name: string, why: string): Error {
  return nodeError(TypeError, "ERR_AMBIGUOUS_ARGUMENT", `The "${name}" argument is ambiguous. ${why}`);
}

export function raised(site: Site, options: AssertionErrorOptions): AssertionError {
  return new AssertionError({ operator: site.fn.name, ...options, stackStartFn: site.fn, diff: site.settings?.diff });
}

/** An error whose message we wrote. */
export function generated(site: Site, options: AssertionErrorOptions): AssertionError {
  return Object.assign(raised(site, options), { generatedMessage: true });
}

/** `args` is what followed the values: an error to throw, a function that makes the message, or text to format. */
export function failure(site: Site, options: AssertionErrorOptions, args: unknown[]): Error {
  const [first] = args;
  if (typeof first === "string")
    return raised(site, { ...options, message: args.length > 1 ? format(...args) : first });
  if (args.length === 0) return raised(site, options);
  if (typeof first !== "function" && !isError(first)) return invalidArgType("message", ["string", "function"], first);
  if (args.length > 1) return ambiguous("message", "Only a string message takes further arguments.");
  if (isError(first)) return first;
  let message: unknown;
  try {
    message = first(options.actual, options.expected);
  } catch {
    // The assertion's own message is more use than this error.
  }
  return raised(site, typeof message === "string" ? { ...options, message } : options);
}

export function falsy(site: Site, args: unknown[]): Error {
  const options = { actual: args[0], expected: true, operator: "==" };
  if (args.length === 0) return generated(site, { ...options, message: "No value argument passed to `assert.ok()`" });
  if (args[1] !== undefined && args[1] !== null) return failure(site, options, args.slice(1));
  const here: { stack?: unknown } = {};
  Error.captureStackTrace(here, site.fn);
  const source = typeof here.stack === "string" && failingCall(here.stack);
  return generated(
    site,
    source ? { ...options, message: `The expression evaluated to a falsy value:\n\n  ${source}\n` } : options,
  );
}

export function failed(site: Site, message: unknown): Error {
  if (isError(message)) return message;
  return message === undefined ? generated(site, { message: "Failed" }) : raised(site, { message });
}

export function noMatch(text: string, pattern: RegExp, verb = "did not match"): string {
  return `The input ${verb} the regular expression ${inspect(pattern)}. Input:\n\n${inspect(text)}\n`;
}

export function mismatch(site: Site, text: unknown, pattern: RegExp, args: unknown[]): Error {
  const options = { actual: text, expected: pattern };
  if (args[0]) return failure(site, options, args);
  const message =
    typeof text === "string"
      ? noMatch(text, pattern, site.fn.name === "match" ? undefined : "was expected to not match")
      : `The "string" argument must be of type string. Received type ${typeof text} (${inspect(text)})`;
  return generated(site, { ...options, message });
}

export function unwantedError(site: Site, value: NonNullable<unknown>): Error {
  const { message, stack } = value as Partial<Error>;
  const text = typeof message === "string" ? message || value.constructor?.name : inspect(value);
  const error = raised(site, { actual: value, expected: null, message: `ifError got unwanted exception: ${text}` });
  // Where the value was made matters as much as where it was noticed.
  const origin = typeof stack === "string" ? stack.match(/\n {4}at .*/g) : null;
  if (origin) error.stack += origin.filter((frame) => !error.stack?.includes(frame)).join("");
  return error;
}

/** `expectation` completes "Expected <actual> …". */
export function unmet(site: Site, actual: unknown, expectation: string, message: string | undefined): Error {
  const text = `Expected ${inspect(actual)} ${expectation}`;
  return message
    ? raised(site, { actual, message: `${message}\n\n${text}` })
    : generated(site, { actual, message: text });
}
