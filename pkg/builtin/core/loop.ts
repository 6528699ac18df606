// The guest's half of the event loop. Go delivers completed ops, calls `turn`, and sleeps as told.

import { hasBackgroundWork, pumpPlatform } from "natives";
import { hooks } from "./faults.ts";
import { opsAlive } from "./pending.ts";
import { drain, runTask } from "./tasks.ts";

/** The timers module, once something has loaded it. */
export interface Scheduler {
  /** Runs the immediates, then the timers that are due. */
  run(): void;
  /** Milliseconds until there is more to run, or Infinity. */
  delay(): number;
  /** Whether a timer or an immediate keeps the program alive. */
  alive(): boolean;
  /** One line for each of those. */
  describe(): string[];
}

export let scheduler: Scheduler | undefined;

export function setScheduler(timers: Scheduler): void {
  scheduler = timers;
}

/** V8 posts its own tasks without waking us, so sleeps are cut to these many milliseconds. */
const pollWhileCompiling = 0.25;
const pollOtherwise = 50;

function alive(): boolean {
  return opsAlive() || scheduler?.alive() === true || hasBackgroundWork();
}

/** Returns how many milliseconds Go may sleep. */
export function turn(): number {
  while (pumpPlatform()) drain();
  scheduler?.run();
  if (!alive()) runTask(undefined, hooks.idle, undefined, []);
  const limit = hasBackgroundWork() ? pollWhileCompiling : alive() ? pollOtherwise : 1;
  const delay = scheduler ? scheduler.delay() : limit;
  return delay < limit ? delay : limit;
}
