import { now } from "natives";
import { type Context, getContext, mustBeFunction, runTask, setScheduler, table } from "../core/core.ts";
import { type Entry, Heap } from "./heap.ts";

type Callback = (...args: never[]) => unknown;

/** The state behind a Timeout or an Immediate, out of the guest's reach. */
interface Task extends Entry {
  handle: object;
  fn: Callback;
  args: unknown[];
  context: Context | undefined;
  delay: number;
  repeats: boolean;
  keepsAlive: boolean;
  cleared: boolean;
  id: number;
}

/** Milliseconds for which a chain of immediates may run without the cost of returning to Go. */
const spell = 0.1;
const maxDelay = 2 ** 31 - 1;
const timeouts = new Heap<Task>();
let immediates: Task[] = [];
/** Timeouts that the guest has turned into numbers. */
const byId = table<Task>();
let alive = 0;
let order = 0;

function makeTask(handle: object, fn: Callback, args: unknown[], delay: number, repeats: boolean): Task {
  mustBeFunction(fn);
  const context = getContext();
  return {
    due: 0,
    order: 0,
    index: -1,
    handle,
    fn,
    args,
    context,
    delay,
    repeats,
    keepsAlive: true,
    cleared: false,
    id: 0,
  };
}

function setAlive(task: Task, keepsAlive: boolean): void {
  if (task.index >= 0 && task.keepsAlive !== keepsAlive) alive += keepsAlive ? 1 : -1;
  task.keepsAlive = keepsAlive;
}

function schedule(task: Task, from: number): void {
  unschedule(task);
  task.due = from + task.delay;
  task.order = ++order;
  timeouts.add(task);
  if (task.keepsAlive) alive++;
}

function unschedule(task: Task): void {
  if (task.index < 0) return;
  if (task.keepsAlive) alive--;
  if (task.delay) timeouts.remove(task);
  else task.index = -1;
}

function cancel(task: Task | undefined): void {
  if (!task) return;
  unschedule(task);
  task.cleared = true;
  if (task.id) delete byId[task.id];
}

let taskOf: (handle: unknown) => Task | undefined;

class Handle {
  readonly #task: Task;

  constructor(fn: Callback, args: unknown[], delay: number, repeats: boolean) {
    this.#task = makeTask(this, fn, args, delay, repeats);
  }

  static {
    taskOf = (handle) => (typeof handle === "object" && handle !== null && #task in handle ? handle.#task : undefined);
  }

  get _destroyed(): boolean {
    return this.#task.index < 0;
  }

  ref(): this {
    setAlive(this.#task, true);
    return this;
  }

  unref(): this {
    setAlive(this.#task, false);
    return this;
  }

  hasRef(): boolean {
    return this.#task.keepsAlive;
  }

  [Symbol.dispose](): void {
    cancel(this.#task);
  }
}

export class Timeout extends Handle {
  // On V8 10.9 the implicit constructor uses the array iterator, which a test may replace.
  constructor(fn: Callback, args: unknown[], delay: number, repeats: boolean) {
    super(fn, args, delay, repeats);
  }

  get _idleTimeout(): number {
    const task = taskOf(this) as Task;
    return task.cleared ? -1 : task.delay;
  }

  refresh(): this {
    const task = taskOf(this) as Task;
    if (!task.cleared) schedule(task, now());
    return this;
  }

  close(): this {
    cancel(taskOf(this));
    return this;
  }

  [Symbol.toPrimitive](): number {
    const task = taskOf(this) as Task;
    task.id ||= ++order;
    if (!task.cleared) byId[task.id] = task;
    return task.id;
  }
}

export class Immediate extends Handle {
  constructor(fn: Callback, args: unknown[]) {
    super(fn, args, 0, false);
  }
}

function startTimeout(fn: Callback, after: unknown, args: unknown[], repeats: boolean): Timeout {
  const delay = (after as number) * 1;
  const timeout = new Timeout(fn, args, delay >= 1 && delay <= maxDelay ? delay : 1, repeats);
  schedule(taskOf(timeout) as Task, now());
  return timeout;
}

export function setTimeout<A extends unknown[]>(fn: (...args: A) => unknown, after?: number, ...args: A): Timeout {
  return startTimeout(fn as unknown as Callback, after, args, false);
}

export function setInterval<A extends unknown[]>(fn: (...args: A) => unknown, every?: number, ...args: A): Timeout {
  return startTimeout(fn as unknown as Callback, every, args, true);
}

export function setImmediate<A extends unknown[]>(fn: (...args: A) => unknown, ...args: A): Immediate {
  const immediate = new Immediate(fn as unknown as Callback, args);
  const task = taskOf(immediate) as Task;
  task.index = immediates.length;
  immediates[task.index] = task;
  alive++;
  return immediate;
}

export function clearTimeout(timeout?: Timeout | number | string | null): void {
  const task = typeof timeout === "number" || typeof timeout === "string" ? byId[timeout] : taskOf(timeout);
  if (task?.delay) cancel(task);
}

export function clearInterval(timeout?: Timeout | number | string | null): void {
  clearTimeout(timeout);
}

export function clearImmediate(immediate?: Immediate | null): void {
  const task = taskOf(immediate);
  if (task && !task.delay) cancel(task);
}

const promised = () => (require("./promises.ts") as typeof import("./promises.ts")).default;
Object.defineProperty(setTimeout, Symbol.for("nodejs.util.promisify.custom"), { get: () => promised().setTimeout });
Object.defineProperty(setImmediate, Symbol.for("nodejs.util.promisify.custom"), { get: () => promised().setImmediate });
export function pendingTimers(): Readonly<Task>[] {
  const all: Task[] = [];
  for (let i = 0; i < timeouts.items.length; i++) all[i] = timeouts.items[i];
  for (let i = 0; i < immediates.length; i++) if (immediates[i].index >= 0) all[all.length] = immediates[i];
  return all;
}

function runImmediates(): void {
  const batch = immediates;
  immediates = [];
  for (let i = 0; i < batch.length; i++) {
    const task = batch[i];
    if (task.index < 0) continue;
    unschedule(task);
    runTask(task.context, task.fn, task.handle, task.args);
  }
}

function runTimeouts(): void {
  const time = now();
  while (timeouts.items.length > 0 && timeouts.items[0].due <= time) {
    const task = timeouts.items[0];
    if (task.repeats) schedule(task, now());
    else unschedule(task);
    if (task.id && !task.repeats) delete byId[task.id];
    runTask(task.context, task.fn, task.handle, task.args);
  }
}

setScheduler({
  run(alone): void {
    let end = 0;
    for (;;) {
      if (immediates.length > 0) runImmediates();
      if (timeouts.items.length > 0) runTimeouts();
      if (immediates.length === 0 || !alone()) return;
      const time = now();
      end ||= time + spell;
      if (time > end) return;
    }
  },
  delay: (): number => (immediates.length > 0 ? 0 : timeouts.items.length > 0 ? timeouts.items[0].due - now() : 1 / 0),
  alive: (): boolean => alive > 0,
  describe(): string[] {
    const lines: string[] = [];
    for (let i = 0; i < timeouts.items.length; i++) {
      const { keepsAlive, repeats, delay } = timeouts.items[i];
      if (keepsAlive)
        lines[lines.length] = repeats ? `timer: setInterval of ${delay}ms` : `timer: setTimeout of ${delay}ms`;
    }
    if (immediates.length > 0) lines[lines.length] = "timer: setImmediate";
    return lines;
  },
});
