// Node's order within one callback: ticks, then microtasks, until both are empty; then unhandled rejections.

import { enqueueMicrotask, runMicrotasks, takeRejections } from "natives";
import { type Context, getContext, setContext } from "./context.ts";
import { raise, reportError } from "./faults.ts";
import { apply } from "./intrinsics.ts";

type Callback = (...args: never[]) => unknown;

interface Tick {
  fn: Callback;
  args: unknown[];
  context: Context | undefined;
  next: Tick | undefined;
}

let first: Tick | undefined;
let last: Tick | undefined;

export function mustBeFunction(fn: unknown): void {
  if (typeof fn === "function") return;
  throw Object.assign(new TypeError('The "callback" argument must be of type function'), {
    code: "ERR_INVALID_ARG_TYPE",
  });
}

export function nextTick<A extends unknown[]>(fn: (...args: A) => unknown, ...args: A): void {
  mustBeFunction(fn);
  const tick: Tick = { fn: fn as unknown as Callback, args, context: getContext(), next: undefined };
  if (last) last.next = tick;
  else first = tick;
  last = tick;
}

export function queueMicrotask(fn: () => unknown): void {
  mustBeFunction(fn);
  const context = getContext();
  enqueueMicrotask(() => {
    setContext(context);
    guarded(fn, undefined, []);
    setContext(undefined);
  });
}

function guarded(fn: Callback, self: unknown, args: readonly unknown[]): void {
  try {
    apply(fn, self, args);
  } catch (error) {
    reportError(error);
  }
}

export function drain(): void {
  for (;;) {
    for (let tick = first; tick; tick = first) {
      first = tick.next;
      if (!first) last = undefined;
      setContext(tick.context);
      guarded(tick.fn, undefined, tick.args);
    }
    setContext(undefined);
    runMicrotasks();
    if (first) continue;
    const strays = takeRejections();
    if (!strays) return;
    for (let i = 0; i < strays.length; i += 3) {
      const context = strays[i + 2] as Context | undefined;
      setContext(context);
      raise(strays[i + 1], "unhandledRejection", context, strays[i] as Promise<unknown>);
    }
  }
}

/** Runs a callback of the event loop, then all that it queued. Only the loop's own phases may call this. */
export function runTask(context: Context | undefined, fn: Callback, self: unknown, args: readonly unknown[]): void {
  setContext(context);
  guarded(fn, self, args);
  drain();
}
