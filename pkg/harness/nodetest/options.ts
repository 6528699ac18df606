// Reads the arguments of test(), describe() and the hooks.

import { getContext } from "../../builtin/core/core.ts";
import type { AnyFunction, Signal } from "../../builtin/errors/errors.ts";
import { Entry, type Hook, type HookName, Kind } from "./entry.ts";
import { Plan } from "./plan.ts";

type Options = Record<string, unknown>;
export type Flag = "skip" | "todo" | "only" | "expectFailure";

export const maxTimeout = 2 ** 31 - 1;

/** Without the `asserts` in their types, which TypeScript allows only on a function that is called by name. */
type Plain<M> = { [K in keyof M]: M[K] extends (...args: infer A) => infer R ? (...args: A) => R : never };
export const errors = () =>
  require("../../builtin/errors/errors.ts") as Plain<typeof import("../../builtin/errors/errors.ts")>;

const isObject = (value: unknown): value is Options => typeof value === "object" && value !== null;
/** Without a prototype, so that a polluted Object.prototype cannot skip a test. */
const own = (options: unknown): Options => ({ __proto__: null, ...(options as Options) });
export const reasonOf = (value: unknown): string => (typeof value === "string" ? value : "");

function timeoutOf({ timeout }: Options): number | undefined {
  if (timeout === undefined || timeout === null) return undefined;
  if (typeof timeout !== "number" || !(timeout >= 0 && (timeout <= maxTimeout || timeout === 1 / 0))) {
    errors().validateNumber(timeout, "options.timeout", 0, maxTimeout);
  }
  return timeout as number;
}

function signalOf({ signal }: Options): Signal | undefined {
  if (signal !== undefined) errors().validateAbortSignal(signal, "options.signal");
  return signal as Signal | undefined;
}

function concurrencyOf({ concurrency }: Options, inherited: number): number {
  if (concurrency === undefined || concurrency === null) return inherited;
  if (typeof concurrency === "boolean") return concurrency ? 1 / 0 : 1;
  if (typeof concurrency !== "number")
    throw errors().invalidArgType("options.concurrency", ["boolean", "number"], concurrency);
  errors().validateInteger(concurrency, "options.concurrency", 1, 2 ** 32 - 1);
  return concurrency;
}

function tagsOf({ tags }: Options, inherited: readonly string[] | undefined): readonly string[] | undefined {
  if (tags === undefined) return inherited;
  errors().validateArray(tags, "options.tags");
  const lowered = (tags as string[]).map((tag, i) => {
    errors().validateString(tag, `options.tags[${i}]`);
    return tag.toLowerCase();
  });
  return [...new Set([...(inherited ?? []), ...lowered])];
}

/** Each of name, options and function may be left out. */
export function readEntry(
  kind: Kind,
  parent: Entry,
  flag: Flag | undefined,
  a: unknown,
  b: unknown,
  c: unknown,
): Entry {
  const fn = typeof a === "function" ? a : isObject(a) || typeof b === "function" ? b : c;
  const given = isObject(a) ? a : isObject(b) ? b : undefined;
  const entry = new Entry(kind, parent);
  entry.fn = typeof fn === "function" ? (fn as AnyFunction) : undefined;
  entry.concurrency = parent.concurrency;
  entry.todo = parent.todo;
  entry.tags = parent.tags;
  entry.expectation = parent.expectation;
  let name = a;
  if (given || flag) {
    const options = own(given);
    if (flag) options[flag] = true;
    if ("name" in options) name = options.name;
    if (typeof options.fn === "function") entry.fn = options.fn as AnyFunction;
    applyOptions(entry, options);
  }
  entry.name = reasonOf(name) || reasonOf(entry.fn?.name) || "<anonymous>";
  return entry;
}

function applyOptions(entry: Entry, options: Options): void {
  const { skip, todo, expectFailure, plan } = options;
  entry.only = options.only;
  entry.timeout = timeoutOf(options);
  entry.signal = signalOf(options);
  entry.concurrency = concurrencyOf(options, entry.concurrency);
  entry.tags = tagsOf(options, entry.tags);
  // Node runs a test whose `skip` is 0, "" or null, but counts it as skipped.
  if (skip !== undefined && skip !== false) entry.skip = reasonOf(skip);
  if (skip) entry.fn = undefined;
  if (todo !== undefined && todo !== false) entry.todo = reasonOf(todo);
  if (plan && entry.kind === Kind.Test) entry.plan = new Plan(entry, plan);
  if (expectFailure !== undefined && expectFailure !== false) {
    entry.expectation = (require("./expect-failure.ts") as typeof import("./expect-failure.ts")).expectation(
      expectFailure,
    );
  }
}

export function readHook(name: HookName, fn: unknown, given: unknown): Hook | undefined {
  const options = own(given);
  const hook = {
    name,
    fn: fn as AnyFunction,
    timeout: timeoutOf(options),
    signal: signalOf(options),
    context: getContext(),
  };
  return typeof fn === "function" ? hook : undefined;
}
