// `mock.timers`: a clock that moves only when told to.

import {
  type AnyFunction,
  abortError,
  invalidArgValue,
  nodeError,
  type Signal,
  validateAbortSignal,
  validateArray,
  validateInteger,
  validateNumber,
} from "../../builtin/errors/errors.ts";

type Bag = Record<string, unknown>;
type WaitOptions = { signal?: Signal } | undefined;

const maxDelay = 2 ** 31 - 1;
const invalidState = (text: string) => nodeError(Error, "ERR_INVALID_STATE", `Invalid state: ${text}`);

class Timeout {
  live = true;

  constructor(
    public due: number,
    readonly order: number,
    readonly period: number | undefined,
    readonly fire: () => void,
  ) {}

  hasRef(): boolean {
    return true;
  }

  ref(): this {
    return this;
  }

  unref(): this {
    return this;
  }

  refresh(): this {
    return this;
  }

  close(): this {
    this.live = false;
    return this;
  }

  [Symbol.dispose](): void {
    this.close();
  }
}

class Clock {
  /** By due time, then by creation. */
  private readonly queue: Timeout[] = [];
  private made = 0;

  constructor(public now: number) {}

  schedule(delay: unknown, repeats: boolean, callback: AnyFunction, args: unknown[] = []): Timeout {
    const ms = Number(delay) > maxDelay ? 1 : Number(delay) || 0;
    const period = repeats ? Math.max(ms, 1) : undefined;
    return this.insert(new Timeout(this.now + ms, this.made++, period, () => callback(...args)));
  }

  private insert(timer: Timeout): Timeout {
    const before = this.queue.findLastIndex((other) => (other.due - timer.due || other.order - timer.order) < 0);
    this.queue.splice(before + 1, 0, timer);
    return timer;
  }

  /** As in Node, the time moves first: callbacks see the end of the step, and their new timers count from there. */
  advance(ms: number): void {
    this.now += ms;
    while (this.queue.length > 0 && this.queue[0].due <= this.now) {
      const timer = this.queue.shift() as Timeout;
      if (!timer.live) continue;
      if (timer.period) {
        timer.due += timer.period;
        this.insert(timer);
      }
      timer.fire();
    }
  }

  finish(): void {
    const last = this.queue.findLast((timer) => timer.live);
    if (last) this.advance(Math.max(last.due - this.now, 0));
  }

  clear(): void {
    this.queue.length = 0;
  }
}

/** Waits until `subscribe` calls back, or the signal aborts. */
function abortable(options: WaitOptions, subscribe: (wake: () => void) => unknown): Promise<void> {
  return new Promise((resolve, reject) => {
    const signal = options?.signal;
    validateAbortSignal(signal, "options.signal");
    if (signal?.aborted) throw abortError(signal.reason);
    const abort = () => reject(abortError(signal?.reason));
    signal?.addEventListener("abort", abort, { once: true });
    subscribe(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    });
  });
}

async function sleep(clock: Clock, ms: unknown, value: unknown, options: WaitOptions): Promise<unknown> {
  let timer: Timeout | undefined;
  try {
    await abortable(options, (wake) => (timer = clock.schedule(ms, false, wake)));
    return value;
  } finally {
    timer?.close();
  }
}

async function* repeat(clock: Clock, ms: unknown, value: unknown, options: WaitOptions): AsyncGenerator<unknown> {
  let owed = 0;
  let wake: (() => void) | undefined;
  const timer = clock.schedule(ms, true, () => {
    owed++;
    wake?.();
  });
  try {
    for (;;) {
      if (owed === 0) await abortable(options, (resume) => (wake = resume));
      owed--;
      yield value;
    }
  } finally {
    timer.close();
  }
}

function fakeDate(clock: Clock): DateConstructor {
  const Real = Date;
  if ("isMock" in Real) throw invalidState("Date is already being mocked!");
  function MockDate(...args: unknown[]): unknown {
    if (!new.target) return new Real(clock.now).toString();
    return Reflect.construct(Real, args.length > 0 ? args : [clock.now], new.target);
  }
  Object.defineProperties(MockDate, Object.getOwnPropertyDescriptors(Real) as never);
  return Object.assign(MockDate, { now: () => clock.now, toString: () => Real.toString(), isMock: true }) as never;
}

type Swap = (owner: object, name: string, fake: unknown) => void;
const promises = () => require("node:timers/promises") as Bag;
/** An immediate is due before any timeout. */
const atOnce = -1;

function swapTimer(swap: Swap, kind: string, set: AnyFunction, promised: AnyFunction): void {
  for (const owner of [globalThis, require("node:timers")] as Bag[]) {
    const realClear = owner[`clear${kind}`] as AnyFunction;
    swap(owner, `set${kind}`, set);
    swap(owner, `clear${kind}`, (timer: unknown) => void (timer instanceof Timeout ? timer.close() : realClear(timer)));
  }
  swap(promises(), `set${kind}`, promised);
}

const installers: Record<string, (clock: Clock, swap: Swap) => void> = {
  Date: (clock, swap) => swap(globalThis, "Date", fakeDate(clock)),
  setTimeout: (clock, swap) =>
    swapTimer(
      swap,
      "Timeout",
      (fn, ms, ...args) => clock.schedule(ms, false, fn, args),
      (ms, value, options) => sleep(clock, ms, value, options),
    ),
  setInterval: (clock, swap) =>
    swapTimer(
      swap,
      "Interval",
      (fn, ms, ...args) => clock.schedule(ms, true, fn, args),
      (ms, value, options) => repeat(clock, ms, value, options),
    ),
  setImmediate: (clock, swap) =>
    swapTimer(
      swap,
      "Immediate",
      (fn, ...args) => clock.schedule(atOnce, false, fn, args),
      (value, options) => sleep(clock, atOnce, value, options),
    ),
  "scheduler.wait": (clock, swap) =>
    swap(promises().scheduler as object, "wait", (ms: number, options: WaitOptions) =>
      sleep(clock, ms, undefined, options),
    ),
  "AbortSignal.timeout": (clock, swap) => {
    const web = require("../../builtin/abort/abort.ts") as typeof import("../../builtin/abort/abort.ts");
    swap(web.AbortSignal, "timeout", (ms: number) => {
      validateInteger(ms, "delay", 0, 2 ** 32 - 1);
      const controller = new web.AbortController();
      clock.schedule(ms, false, () => controller.abort());
      return controller.signal;
    });
  },
};

function validateTime(time: unknown, name = "time"): asserts time is number {
  validateNumber(time, name);
  if (!(time >= 0)) throw invalidArgValue(name, time, "must not be negative");
}

export class MockTimers {
  #clock: Clock | undefined;
  #undo: (() => void)[] = [];

  #enabled(): Clock {
    if (!this.#clock) throw invalidState("You should enable MockTimers first by calling the .enable function");
    return this.#clock;
  }

  enable(options?: { apis?: string[]; now?: number | Date }): void {
    if (this.#clock) throw invalidState("MockTimers is already enabled!");
    const { apis = Object.keys(installers), now = 0 } = options ?? {};
    validateArray(apis, "options.apis");
    for (const api of apis) {
      if (!Object.hasOwn(installers, api)) throw invalidArgValue("options.apis", api, `option ${api} is not supported`);
    }
    const isDate = now instanceof Date;
    if (!isDate) validateTime(now, "now");
    this.#clock = new Clock(isDate ? now.getTime() : now);
    const swap: Swap = (owner, name, fake) => {
      const real = (owner as Bag)[name];
      this.#undo.unshift(() => Reflect.set(owner, name, real));
      (owner as Bag)[name] = fake;
    };
    for (const api of new Set(apis)) installers[api](this.#clock, swap);
  }

  tick(time = 1): void {
    const clock = this.#enabled();
    validateTime(time);
    clock.advance(time);
  }

  runAll(): void {
    this.#enabled().finish();
  }

  setTime(time = 0): void {
    validateTime(time);
    this.#enabled().now = time;
  }

  reset(): void {
    for (const undo of this.#undo.splice(0)) undo();
    this.#clock?.clear();
    this.#clock = undefined;
  }

  [Symbol.dispose](): void {
    this.reset();
  }
}
