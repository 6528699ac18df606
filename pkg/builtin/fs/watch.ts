import * as ops from "ops:fs";
import { nextTick, ref, unref, whenDone } from "../core/core.ts";
import { type AnyFunction, validateFunction } from "../errors/errors.ts";
import { EventEmitter } from "../events/emitter.ts";
import { on } from "../events/node-events.ts";
import * as path from "../path/posix.ts";
import { clearInterval, setInterval, type Timeout } from "../timers/timers.ts";
import { encodeName, type Options, type PathLike, toOptions, toPath } from "./arguments.ts";
import { type StatOptions, Stats, statPath } from "./stats.ts";

type WatchOptions = Options & { persistent?: boolean; recursive?: boolean };

class FSWatcher extends EventEmitter {
  #handle: number;
  #keepsAlive: boolean;
  #pending: Promise<unknown> | undefined;

  constructor(target: string, { persistent = true, recursive = false, encoding, signal }: WatchOptions) {
    super();
    this.#handle = ops.watch(target, recursive);
    this.#keepsAlive = persistent;
    this.#wait(encoding);
    if (signal?.aborted) nextTick(() => this.close());
    else signal?.addEventListener("abort", () => this.close(), { once: true });
  }

  #wait(encoding: Options["encoding"]): void {
    const next = ops.nextChange(this.#handle);
    this.#pending = next;
    if (!this.#keepsAlive) unref(next);
    whenDone(next, (error, change) => {
      if (this.#handle === 0) return;
      this.#wait(encoding);
      if (change) this.emit("change", change.eventType, encodeName(change.filename, encoding));
      else this.emit("error", error);
    });
  }

  close(): void {
    if (this.#handle === 0) return;
    ops.unwatch(this.#handle);
    this.#handle = 0;
    nextTick(() => this.emit("close"));
  }

  ref(): this {
    this.#keepsAlive = true;
    ref(this.#pending as Promise<unknown>);
    return this;
  }

  unref(): this {
    this.#keepsAlive = false;
    unref(this.#pending as Promise<unknown>);
    return this;
  }
}

export function watch(target: PathLike, options?: WatchOptions | string, listener?: AnyFunction): FSWatcher {
  const watcher = new FSWatcher(toPath(target, "filename"), toOptions(options));
  const onChange = typeof options === "function" ? options : listener;
  return onChange ? watcher.on("change", onChange) : watcher;
}

/** The `watch` of node:fs/promises. */
export async function* changes(target: PathLike, options?: WatchOptions | string) {
  const watcher = watch(target, options);
  try {
    for await (const [eventType, filename] of on<unknown[]>(watcher, "change", { signal: toOptions(options).signal })) {
      yield { eventType, filename };
    }
  } finally {
    watcher.close();
  }
}

type PollOptions = StatOptions & { persistent?: boolean; interval?: number };

class StatWatcher extends EventEmitter {
  readonly #timer: Timeout;

  constructor(target: string, { persistent = true, interval = 5007, bigint }: PollOptions) {
    super();
    const look = () => statPath(target, true, { bigint, throwIfNoEntry: false }) ?? new Stats();
    let last = look();
    if (last.mode === 0) nextTick(() => this.emit("change", last, last));
    this.#timer = setInterval(() => {
      const previous = last;
      last = look();
      const fields = ["ctimeMs", "mtimeMs", "size", "mode", "ino"] as const;
      if (fields.some((field) => last[field] !== previous[field])) this.emit("change", last, previous);
    }, interval);
    if (!persistent) this.unref();
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  ref(): this {
    this.#timer.ref();
    return this;
  }

  unref(): this {
    this.#timer.unref();
    return this;
  }
}

const polled = new Map<string, StatWatcher>();

export function watchFile(target: PathLike, options?: PollOptions, listener?: AnyFunction): StatWatcher {
  const onChange = typeof options === "function" ? options : listener;
  validateFunction(onChange, "listener");
  const absolute = path.resolve(toPath(target));
  const watcher = polled.get(absolute) ?? new StatWatcher(absolute, options ?? {});
  polled.set(absolute, watcher);
  return watcher.on("change", onChange);
}

export function unwatchFile(target: PathLike, listener?: AnyFunction): void {
  const absolute = path.resolve(toPath(target));
  const watcher = polled.get(absolute);
  if (listener) watcher?.off("change", listener);
  if (listener && watcher?.listenerCount("change")) return;
  watcher?.stop();
  polled.delete(absolute);
}
