import { getContinuation, setContinuation } from "natives";
import { apply } from "./intrinsics.ts";

/** What follows a chain of callbacks and awaits. Never changed: make a new one with `{ ...old }`. */
export interface Context {
  /** The test, step or hook that started the chain. It belongs to the test engine. */
  readonly owner?: unknown;
  /** AsyncLocalStorage's stores. */
  readonly stores?: ReadonlyMap<object, unknown> | undefined;
}

export const getContext = getContinuation as () => Context | undefined;
export const setContext = setContinuation as (context: Context | undefined) => void;

export function runInContext<A extends readonly unknown[], R>(
  context: Context | undefined,
  fn: (...args: A) => R,
  self: unknown,
  args: A,
): R {
  const outer = getContext();
  setContext(context);
  try {
    return apply(fn, self, args);
  } finally {
    setContext(outer);
  }
}
