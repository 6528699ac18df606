// The text of an AssertionError. Suites match on Node's headlines, so those are the same.

import { diffLines } from "ops:assert";
import { validateObject } from "../errors/errors.ts";
import { inspect } from "../inspect/inspect.ts";
import type { AssertionErrorOptions } from "./assertion-error.ts";

const legend = "+ actual - expected";
/** Two values this short, together, go on one line. */
const shortPair = 12;
const lineWidth = 80;
const maxLines = 50;
const maxCharacters = 512;
/** How much of a long common start of two strings is kept. */
const leadingContext = 200;

const headlines: Record<string, string | undefined> = {
  strictEqual: "Expected values to be strictly equal:",
  deepStrictEqual: "Expected values to be strictly deep-equal:",
  partialDeepStrictEqual: "Expected values to be partially and strictly deep-equal:",
};

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;
const isReference = (value: unknown) => isObject(value) || typeof value === "function";

/** One property to a line, in a fixed order, so that a diff of lines is a diff of properties. */
function show(value: unknown): string {
  const options = { compact: false, customInspect: false, sorted: true, getters: true };
  return inspect(value, { ...options, depth: 1000, maxArrayLength: Number.POSITIVE_INFINITY });
}

/** Stacks are not compared, so they must not show up as a difference. */
function withoutStack(value: unknown, depth = 10): unknown {
  if (!(value instanceof Error) || depth === 0) return value;
  const { stack: _, ...rest } = Object.getOwnPropertyDescriptors(value);
  const cause = rest.cause && { cause: { value: withoutStack(value.cause, depth - 1) } };
  const text = { name: { ...rest.name, value: value.name }, message: { value: value.message } };
  return Object.create(Object.getPrototypeOf(value), { ...rest, ...cause, ...text } as PropertyDescriptorMap);
}

export function compose(options: AssertionErrorOptions): string {
  validateObject(options, "options");
  const { message, operator = "undefined" } = options;
  const full = options.diff === "full";
  if (message !== undefined && message !== null && !headlines[operator]) return String(message);

  const actual = withoutStack(options.actual);
  const expected = withoutStack(options.expected);
  if (headlines[operator]) return difference(actual, expected, operator, message ? String(message) : "", full);
  const clip = (text: string) =>
    full || text.length <= maxCharacters ? text : `${text.slice(0, maxCharacters - 3)}...`;
  switch (operator) {
    case "notDeepStrictEqual":
      return sameness('Expected "actual" not to be strictly deep-equal to:', actual, full);
    case "notStrictEqual":
      return isReference(actual)
        ? sameness('Expected "actual" not to be reference-equal to "expected":', actual, full)
        : sameness('Expected "actual" to be strictly unequal to:', actual, full);
  }
  const left = clip(show(actual));
  const right = clip(show(expected));
  switch (operator) {
    case "deepEqual":
      return `Expected values to be loosely deep-equal:\n\n${left}\n\nshould loosely deep-equal\n\n${right}`;
    case "notDeepEqual":
      return left === right
        ? `Expected "actual" not to be loosely deep-equal to:\n\n${left}`
        : `Expected values not to be loosely deep-equal:\n\n${left}\n\nshould not loosely deep-equal\n\n${right}`;
    default:
      return `${left} ${operator} ${right}`;
  }
}

function firstLines(text: string, full: boolean): string {
  const lines = text.split("\n", maxLines + 1);
  return full || lines.length <= maxLines ? text : `${lines.slice(0, maxLines - 4).join("\n")}\n...`;
}

function sameness(headline: string, value: unknown, full: boolean): string {
  const text = show(value);
  if (text.includes("\n")) return `${headline}\n\n${firstLines(text, full)}\n`;
  return `${headline}${text.length > 5 ? "\n\n" : " "}${text}`;
}

function firstDifference(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return at;
}

function difference(actual: unknown, expected: unknown, operator: string, custom: string, full: boolean): string {
  const byReference =
    operator === "strictEqual" && isReference(actual) && typeof actual === typeof expected && expected;
  const headline =
    custom || (byReference ? 'Expected "actual" to be reference-equal to "expected":' : headlines[operator]);
  let left = show(actual);
  let right = show(expected);
  if (left === right && typeof actual === "string" && typeof expected === "string") {
    // They part beyond the length at which strings are cut.
    const from = Math.max(0, firstDifference(actual, expected) - leadingContext);
    left = `... ${from} characters ${show(actual.slice(from, from + 2 * leadingContext))}`;
    right = `... ${from} characters ${show(expected.slice(from, from + 2 * leadingContext))}`;
  }

  if (!(isObject(actual) && isObject(expected)) && !left.includes("\n") && !right.includes("\n")) {
    const quotes = (typeof actual === "string" ? 2 : 0) + (typeof expected === "string" ? 2 : 0);
    const width = left.length + right.length;
    if (width - quotes <= shortPair && !(actual === 0 && expected === 0))
      return `${headline}\n\n${left} !== ${right}\n`;
    const at = firstDifference(left, right);
    const pointer = width <= lineWidth && at >= 3 && at < left.length ? `${" ".repeat(at + 2)}^\n` : "";
    return `${headline}\n${legend}\n\n+ ${left}\n- ${right}\n${pointer}`;
  }
  if (left === right) {
    return `${custom || "Values have same structure but are not reference-equal:"}\n\n${firstLines(left, full)}\n`;
  }
  const { text, skipped } = diffLines(left, right, full);
  return `${headline}\n${legend}${skipped ? "\n... Skipped lines" : ""}\n\n${text}`;
}

export function inspectBriefly(error: Error, options: object): string {
  return inspect(error, { ...options, customInspect: false, depth: 0, maxStringLength: maxCharacters });
}
