// The functions of t.assert that look at a mock's calls.

import { assertions } from "../../builtin/assert/node-assert.ts";
import { invalidArgType, validateInteger } from "../../builtin/errors/errors.ts";
import { type Call, MockFunctionContext } from "./mock.ts";

function callsOf(fn: unknown): Call[] {
  const context = (fn as { mock?: unknown } | undefined)?.mock;
  if (!(context instanceof MockFunctionContext)) throw invalidArgType("fn", "mock function", fn);
  return context.calls;
}

export function called(fn: unknown, message = "Expected mock function to have been called"): void {
  assertions.ok(callsOf(fn).length, message);
}

export function callCount(fn: unknown, times: number, message?: string): void {
  validateInteger(times, "times", 0);
  const { length } = callsOf(fn);
  assertions.equal(
    length,
    times,
    message ?? `Expected mock function to have been called ${times} times, not ${length}`,
  );
}

export function nthCalledWith(fn: unknown, n: number, ...args: unknown[]): void {
  validateInteger(n, "n", 1);
  const calls = callsOf(fn);
  assertions.ok(
    n <= calls.length,
    `Expected mock function to have been called at least ${n} times, not ${calls.length}`,
  );
  assertions.deepStrictEqual(
    calls[n - 1].arguments,
    args,
    `Expected call ${n} of mock function to have other arguments:`,
  );
}

export function lastCalledWith(fn: unknown, ...args: unknown[]): void {
  called(fn);
  nthCalledWith(fn, callsOf(fn).length, ...args);
}
