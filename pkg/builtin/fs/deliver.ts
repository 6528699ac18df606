// A task does its work at once where it can. These hand its result over on a later turn, as real I/O would.

import { afterTurn, nextTick } from "../core/core.ts";
import { type AnyFunction, abortError, type Signal, validateFunction } from "../errors/errors.ts";

function signalIn(args: unknown[]): Signal | undefined {
  return (args[args.length - 1] as { signal?: Signal } | undefined)?.signal;
}

function stopIfAborted(signal: Signal | undefined): void {
  if (signal?.aborted) throw abortError(signal.reason);
}

export async function later<T>(task: () => T, signal?: Signal): Promise<Awaited<T>> {
  stopIfAborted(signal);
  try {
    return await task();
  } finally {
    await new Promise<void>(afterTurn);
    stopIfAborted(signal);
  }
}

export function promising<A extends unknown[], R>(task: (...args: A) => R): (...args: A) => Promise<Awaited<R>> {
  return (...args) => later(() => task(...args), signalIn(args));
}

/** With `spread`, the members of the result are the callback's arguments. */
export function callingBack(task: AnyFunction, spread = false): AnyFunction {
  return (...args: unknown[]) => {
    while (args.length > 0 && args[args.length - 1] === undefined) args.pop();
    const callback = typeof args[args.length - 1] === "function" ? args.pop() : undefined;
    validateFunction(callback, "cb");
    const signal = signalIn(args);
    const succeed = (value: unknown) => {
      if (signal?.aborted) callback(abortError(signal.reason));
      else if (spread) callback(null, ...Object.values(value as object));
      else if (value === undefined) callback(null);
      else callback(null, value);
    };
    try {
      stopIfAborted(signal);
      const result = task(...args);
      if (result instanceof Promise) {
        result.then(nextTick.bind(null, succeed), nextTick.bind(null, callback));
      } else {
        afterTurn(() => succeed(result));
      }
    } catch (error) {
      // A wrong argument is the caller's fault, and throws at once.
      if (/^ERR_(INVALID_|OUT_OF_RANGE)/.test((error as { code: string }).code)) throw error;
      afterTurn(() => callback(error));
    }
  };
}
