// The errors that thrown.ts throws.

import { describeType, invalidArgType, nodeError } from "../errors/errors.ts";
import { inspect } from "../inspect/inspect.ts";
import type { AssertionErrorOptions as Options } from "./assertion-error.ts";
import { ambiguous, generated, isError, noMatch, raised } from "./failures.ts";
import { compose } from "./messages.ts";
import type { Site } from "./node-assert.ts";

const eventOf = (site: Site) => (/reject/i.test(site.fn.name) ? "rejection" : "exception");
const ending = (message: unknown) => (message ? `: ${message}` : ".");

/** The caller's message, if there is one, wins over ours. */
function explained(site: Site, options: Options, ours: () => string): Error {
  if (isError(options.message)) return options.message;
  return options.message ? raised(site, options) : generated(site, { ...options, message: ours() });
}

export function notAPromise(source: unknown, result: unknown): Error {
  if (typeof source !== "function") return invalidArgType("promiseFn", ["Function", "Promise"], source);
  const message = `Expected instance of Promise to be returned from the "promiseFn" function but got ${describeType(result)}.`;
  return nodeError(TypeError, "ERR_INVALID_RETURN_VALUE", message);
}

export function messageAsPattern(text: string): Error {
  return ambiguous("error/message", `The error message "${text}" is identical to the message.`);
}

export function nothingThrown(site: Site, expected: unknown, message: unknown): Error {
  const name = (expected as Partial<Error> | undefined)?.name;
  const text = `Missing expected ${eventOf(site)}${name ? ` (${name})` : ""}${ending(message)}`;
  return raised(site, { expected, message: text });
}

export function unwanted(site: Site, options: Options): Error {
  const { message } = Object(options.actual);
  const text = `Got unwanted ${eventOf(site)}${ending(options.message)}\nActual message: "${message}"`;
  return raised(site, { ...options, message: text });
}

export function wrongClass(site: Site, options: Options, name: string): Error {
  return explained(site, options, () => {
    const { actual } = options;
    const head = `The error is expected to be an instance of "${name}". Received`;
    if (!isError(actual)) return `${head} "${inspect(actual, { depth: -1 })}"`;
    const own = actual.constructor?.name || actual.name;
    const received = own === name ? "an error with identical name but a different prototype." : `"${own}"`;
    return `${head} ${received}${actual.message && `\n\nError message:\n\n${actual.message}`}`;
  });
}

export function refused(site: Site, options: Options, name: string, verdict: unknown): Error {
  return explained(site, options, () => {
    const caught = isError(options.actual) ? `\n\nCaught error:\n\n${options.actual}` : "";
    return `The ${name && `"${name}" `}validation function is expected to return "true". Received ${inspect(verdict)}${caught}`;
  });
}

export function wrongText(site: Site, options: Options, pattern: RegExp): Error {
  return explained(site, options, () => noMatch(String(options.actual), pattern));
}

/** `actual` and `expected` hold only the properties that were compared. */
export function wrongProperties(site: Site, options: Options, actual: unknown, expected: unknown): Error {
  return explained(site, options, () => compose({ actual, expected, operator: "deepStrictEqual" }));
}
