// The guest's half of the event loop. Go delivers completed ops, calls `turn`, and sleeps as told.

import { hasBackgroundWork, pumpPlatform } from "natives";
import { type Context, getContext } from "./context.ts";
import { hooks } from "./faults.ts";
import { aliveOpIds, opsAlive } from "./pending.ts";
import { drain, runTask } from "./tasks.ts";

/** The timers module, once something has loaded it. */
export interface Scheduler {
  /** Runs the immediates, then the timers that are due; and again for a short while, as long as `alone()`. */
  run(alone: () => boolean): void;
  /** Milliseconds until there is more to run, or Infinity. */
  delay(): number;
  /** Whether a timer or an immediate keeps the program alive. */
  alive(): boolean;
  /** One line for each of those. */
  describe(): string[];
}

let scheduler: Scheduler | undefined;

export function setScheduler(timers: Scheduler): void {
  scheduler = timers;
}

/** V8 posts its own tasks without waking us, so sleeps are cut to these many milliseconds. */
const pollWhileCompiling = 0.05;
const pollWhenIdle = 5;
const pollOtherwise = 50;

interface Job {
  fn: () => void;
  next: Job | undefined;
}

let first: Job | undefined;
let last: Job | undefined;

/** Runs `fn` once the current task and all its microtasks are over, ahead of timers and I/O. */
export function later(fn: () => void): void {
  const job: Job = { fn, next: undefined };
  if (last) last.next = job;
  else first = job;
  last = job;
}

let paused = false;

/** While paused, the rest of the turn runs nothing: the file is over, and what it left must not run unwatched. */
export function pause(on: boolean): void {
  paused = on;
}

function runJobs(): void {
  for (let job = first; job && !paused; job = first) {
    first = job.next;
    if (!first) last = undefined;
    runTask(undefined, job.fn, undefined, []);
  }
}

interface Delivery {
  fn: () => void;
  context: Context | undefined;
}

let posted: Delivery[] = [];
let arrived: Delivery[] = [];

/** Runs `fn` as if an op had completed, after the immediates and timers that are now due have had their turn. */
export function afterTurn(fn: () => void): void {
  posted[posted.length] = { fn, context: getContext() };
}

/** What `afterTurn` has yet to run. */
export function deliveries(): Delivery[][] {
  return [arrived, posted];
}

function delivering(): boolean {
  return posted.length + arrived.length > 0;
}

function deliver(): void {
  for (let i = 0; i < arrived.length && !paused; i++) {
    runTask(arrived[i].context, arrived[i].fn, undefined, []);
    runJobs();
  }
  arrived = posted;
  posted = [];
}

function onlyTimers(): boolean {
  return !first && !opsAlive() && !delivering();
}

export function alive(): boolean {
  return opsAlive() || delivering() || scheduler?.alive() === true || hasBackgroundWork();
}

/** What keeps the program alive: lines for the timers, and ids of ops for Go to describe. */
export function describePending(): { timers: string[]; ops: number[] } {
  return { timers: scheduler?.describe() ?? [], ops: aliveOpIds() };
}

/** Returns how many milliseconds Go may sleep. */
export function turn(): number {
  runJobs();
  if (delivering() && !paused) deliver();
  if (paused) return 0;
  scheduler?.run(onlyTimers);
  // Asked before the pump: a compile that ends in between has posted its task by then.
  const compiling = hasBackgroundWork();
  while (pumpPlatform()) drain();
  runJobs();
  if (paused) return 0;
  if (!compiling && !alive()) {
    runTask(undefined, hooks.idle, undefined, []);
    runJobs();
  }
  if (delivering()) return 0;
  const limit = hasBackgroundWork() ? pollWhileCompiling : alive() ? pollOtherwise : pollWhenIdle;
  const delay = scheduler ? scheduler.delay() : limit;
  // biome-ignore lint/complexity/useMathMinMax: guests replace Math.min
  return delay < limit ? delay : limit;
}
