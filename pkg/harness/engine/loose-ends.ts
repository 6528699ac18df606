// What is still pending when the tests are over, or seem stuck. Node would wait for all of it, however long;
// avril waits a while for whatever ends by itself.

import { now } from "natives";
import { alive, type Context, deliveries, getContext, later, pendingOps, setContext } from "../../builtin/core/core.ts";
import { pendingTimers, setTimeout } from "../../builtin/timers/timers.ts";
import * as engine from "./engine.ts";

// All in milliseconds.
const pollInterval = 2;
/** For work that a test or a hook left behind, which can only fail. */
const afterTest = { timeout: 3000, io: 2000 };
/** For work that the top level started, which may register tests. */
const afterTopLevel = { timeout: 9000, io: 5000 };
/** For what may well never end: intervals, and I/O while a server listens, such as its idle connections. */
const forEndless = 1000;
/** For anything at all, while a file that was written for node:test has registered nothing. */
const forFirstTest = 30_000;
/** For the timers of a file that loaded neither test API, whose timeouts may yet throw or import one. */
const inScript = { timeout: 1000, interval: 50 };
/** For I/O that the top level of an avril:test file started: if the file has tests, and if it has none. */
const besideTests = 50;
const withoutTests = 1000;
/** For an unreferenced timeout, such as AbortSignal.timeout's, to wake a test. */
const forUnreferencedTimeout = 30_000;
/** For an unreferenced interval or socket to do so. */
const forUnreferencedOther = 1000;

const isTopLevel = (context: Context | undefined) => !context?.owner;

/** What a failed test left behind cannot change the verdict. */
const matters = (work: { keepsAlive: boolean; context?: Context | undefined }) =>
  work.keepsAlive && !(work.context?.owner as engine.Node | undefined)?.failed;

function count<T>(items: T[], test: (item: T) => boolean): number {
  let found = 0;
  for (let i = 0; i < items.length; i++) if (test(items[i])) found++;
  return found;
}

const isServing = () => count(pendingOps(), (op) => op.keepsAlive && op.listens === true) > 0;

function hasTopLevelIO(): boolean {
  if (count(deliveries(), (queue) => count(queue, (delivery) => isTopLevel(delivery.context)) > 0) > 0) return true;
  return !isServing() && count(pendingOps(), (op) => op.keepsAlive && isTopLevel(op.context)) > 0;
}

function poll(isOver: () => boolean, next: () => void): void {
  const outer = getContext();
  setContext(undefined);
  setTimeout(() => (isOver() ? next() : poll(isOver, next)), pollInterval);
  setContext(outer);
}

/**
 * Calls `next` when `interrupted`, or when nothing that is worth waiting for is left. The limits count from `since`.
 * A file is `empty` while its first test is still to come, and a `script` if it has not even imported a test API.
 */
export function linger(
  since: number,
  state: "tests" | "empty" | "script",
  interrupted: () => boolean,
  next: () => void,
): void {
  const empty = state === "empty";
  const limits = (context: Context | undefined) => (isTopLevel(context) ? afterTopLevel : afterTest);
  const deadline = (limit: number) => since + (empty ? forFirstTest : limit);
  const isOver = (): boolean => {
    if (interrupted() || !alive()) return true;
    const time = now();
    const ops = pendingOps();
    const serving = isServing();
    const timers = count(pendingTimers(), (timer) => {
      const { timeout, interval } = state === "script" ? inScript : { ...limits(timer.context), interval: forEndless };
      const end = deadline(timer.repeats ? interval : timeout);
      return matters(timer) && timer.due < end && time < end;
    });
    const io = count(ops, (op) => {
      return matters(op) && (empty || !op.listens) && time < deadline(serving ? forEndless : limits(op.context).io);
    });
    return timers + io === 0;
  };
  poll(isOver, next);
}

/** The tests that this work might have registered, and its errors, must not go missing in silence. */
export function reportAbandoned(empty: boolean): void {
  const timers = pendingTimers();
  const ops = pendingOps();
  const workOf = (topLevel: boolean): string | undefined => {
    const holds = (work: Parameters<typeof matters>[0]) => matters(work) && isTopLevel(work.context) === topLevel;
    return count(timers, holds) > 0
      ? "a timer"
      : count(ops, (op) => holds(op) && (topLevel || !op.listens)) > 0
        ? "I/O"
        : undefined;
  };
  const ofTopLevel = workOf(true);
  const ofTests = workOf(false);
  const advice = `the top level left ${ofTopLevel} pending: if that registers tests, await it so that they run`;
  if (ofTopLevel && empty) engine.failFileWith(`Error: no test was registered, and ${advice}`);
  else if (ofTopLevel) engine.diagnostic(undefined, advice);
  if (ofTests) engine.diagnostic(undefined, `a test left ${ofTests} pending: if that can fail, await it`);
}

/**
 * Lets I/O that the top level did not await come to its `test()` call, which fails the file:
 * ending first would pass it with those tests missing. Timers are never waited for.
 */
export function catchLateTests(hasTests: boolean, next: () => void): void {
  const deadline = now() + (hasTests ? besideTests : withoutTests);
  const isOver = () => now() > deadline || !hasTopLevelIO();
  const end = (): void => {
    if (!hasTests) reportAbandoned(false);
    later(next);
  };
  if (isOver()) end();
  else poll(isOver, end);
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
