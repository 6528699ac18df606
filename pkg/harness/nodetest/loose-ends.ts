// What is still pending when the tests are over, or seem stuck. Node would wait for all of it, however long;
// avril waits a while for whatever ends by itself.

import { now } from "natives";
import { alive, type Context, getContext, pendingOps, setContext } from "../../builtin/core/core.ts";
import { pendingTimers, setTimeout } from "../../builtin/timers/timers.ts";
import * as engine from "../engine/engine.ts";

// All in milliseconds.
const pollInterval = 2;
/** For work that a test or a hook left behind, which can only fail. */
const afterTest = 1000;
/** For work that the top level started, which may register tests. */
const afterTopLevel = 5000;
/** For I/O while a server listens, as most of that is its idle connections. */
const besideServer = 50;
/** For an unreferenced timeout, such as AbortSignal.timeout's, to wake a test. */
const forUnreferencedTimeout = 30_000;
/** For an unreferenced interval or socket to do so. */
const forUnreferencedOther = 1000;

const isTopLevel = (context: Context | undefined) => !context?.owner;

function count<T>(items: T[], test: (item: T) => boolean): number {
  let found = 0;
  for (let i = 0; i < items.length; i++) if (test(items[i])) found++;
  return found;
}

function poll(isOver: () => boolean, next: () => void): void {
  const outer = getContext();
  setContext(undefined);
  setTimeout(() => (isOver() ? next() : poll(isOver, next)), pollInterval);
  setContext(outer);
}

/** Calls `next` when `interrupted`, or when nothing that is worth waiting for is left. */
export function linger(interrupted: () => boolean, next: () => void): void {
  const since = now();
  const deadline = (context: Context | undefined) => since + (isTopLevel(context) ? afterTopLevel : afterTest);
  const isOver = (): boolean => {
    if (interrupted() || !alive()) return true;
    const time = now();
    const ops = pendingOps();
    const serving = count(ops, (op) => op.keepsAlive && op.listens === true) > 0;
    const timers = count(pendingTimers(), ({ keepsAlive, repeats, due, context }) => {
      return keepsAlive && !repeats && due < deadline(context) && time < deadline(context);
    });
    const io = count(ops, (op) => op.keepsAlive && time < (serving ? since + besideServer : deadline(op.context)));
    return timers + io === 0;
  };
  poll(isOver, next);
}

/** The tests that this work might have registered must not go missing in silence. */
export function mentionAbandoned(): void {
  const ops = pendingOps();
  const serving = count(ops, (op) => op.keepsAlive && op.listens === true) > 0;
  const timers = count(pendingTimers(), (timer) => timer.keepsAlive && !timer.repeats && isTopLevel(timer.context));
  if (timers === 0 && (serving || count(ops, (op) => op.keepsAlive && isTopLevel(op.context)) === 0)) return;
  const work = timers > 0 ? "a timer" : "I/O";
  engine.diagnostic(
    undefined,
    `the top level left ${work} pending: if that registers tests, await it so that they run`,
  );
}

let stalledAt = 0;
let stalledAfter = -1;

/** Keeps the loop alive a little longer, and returns true, if something unreferenced may wake the test. */
export function awaitUnreferenced(): boolean {
  const time = now();
  if (stalledAfter !== engine.progress()) {
    stalledAfter = engine.progress();
    stalledAt = time;
  }
  const timers = count(pendingTimers(), (timer) => {
    return timer.due < stalledAt + (timer.repeats ? forUnreferencedOther : forUnreferencedTimeout);
  });
  if (timers === 0 && (pendingOps().length === 0 || time > stalledAt + forUnreferencedOther)) return false;
  setTimeout(() => undefined, pollInterval);
  return true;
}
