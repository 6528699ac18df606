import { queueMicrotask } from "../core/core.ts";
import {
  type AnyFunction,
  abortError,
  invalidArgType,
  type Signal,
  validateAbortSignal,
  validateFunction,
  validateNumber,
  validateObject,
} from "../errors/errors.ts";
import { withLazy } from "../errors/lazy.ts";
import { EventEmitter, type EventName } from "./emitter.ts";

interface Target {
  addEventListener(type: string, listener: AnyFunction): void;
  removeEventListener(type: string, listener: AnyFunction): void;
}

type Source = EventEmitter | Target;

const isEmitter = (source: unknown): source is EventEmitter => typeof (source as EventEmitter)?.on === "function";
const isTarget = (source: unknown): source is Target => typeof (source as Target)?.addEventListener === "function";
const notASource = (name: string, value: unknown) => invalidArgType(name, ["EventEmitter", "EventTarget"], value);

/** Listeners that are removed together. */
class Subscriptions {
  #undo: (() => void)[] = [];

  add(source: Source, type: EventName, listener: AnyFunction): void {
    if (isEmitter(source)) {
      source.on(type, listener);
      this.#undo.push(() => source.removeListener(type, listener));
    } else if (isTarget(source)) {
      source.addEventListener(type as string, listener);
      this.#undo.push(() => source.removeEventListener(type as string, listener));
    } else {
      throw notASource("emitter", source);
    }
  }

  /** Sends an emitter's "error" and a signal's abort to `fail`. */
  addFailures(source: Source, type: EventName, signal: Signal | undefined, fail: (error: unknown) => void): void {
    if (type !== "error" && isEmitter(source)) this.add(source, "error", fail);
    if (signal) this.add(signal as Target, "abort", () => fail(abortError(signal.reason)));
  }

  clear(): void {
    for (const undo of this.#undo.splice(0)) undo();
  }
}

function liveSignal(options: { signal?: Signal | undefined }): Signal | undefined {
  validateObject(options, "options");
  validateAbortSignal(options.signal, "options.signal");
  if (options.signal?.aborted) throw abortError(options.signal.reason);
  return options.signal;
}

export async function once(
  source: Source,
  type: EventName,
  options: { signal?: Signal | undefined } = {},
): Promise<unknown[]> {
  const signal = liveSignal(options);
  return new Promise((resolve, reject) => {
    const subscriptions = new Subscriptions();
    subscriptions.add(source, type, (...args) => {
      subscriptions.clear();
      resolve(args);
    });
    subscriptions.addFailures(source, type, signal, (error) => {
      subscriptions.clear();
      reject(error);
    });
  });
}

interface OnOptions {
  signal?: Signal | undefined;
  close?: EventName[];
  highWaterMark?: number;
  lowWaterMark?: number;
}

/** `pick` is ours: it turns an event's arguments into the value that is yielded. */
export function on<T>(
  source: Source,
  type: EventName,
  options: OnOptions = {},
  pick = (args: unknown[]) => args as T,
): AsyncIterableIterator<T> {
  const signal = liveSignal(options);
  const { highWaterMark = Infinity, lowWaterMark = 1 } = options;
  const pausable = source as Source & { pause(): void; resume(): void };
  const subscriptions = new Subscriptions();
  const readers: { resolve(result: IteratorResult<T>): void; reject(error: unknown): void }[] = [];
  let events: T[] = [];
  let taken = 0;
  let paused = false;
  let closed = false;
  let failure: { error: unknown } | undefined;

  async function close(): Promise<IteratorResult<T>> {
    subscriptions.clear();
    closed = true;
    for (const reader of readers.splice(0)) reader.resolve({ value: undefined, done: true });
    return { value: undefined, done: true };
  }

  function fail(error: unknown): Promise<IteratorResult<T>> {
    if (readers.length === 0) failure = { error };
    readers.shift()?.reject(error);
    return close();
  }

  function next(): Promise<IteratorResult<T>> {
    if (taken < events.length) {
      const value = events[taken++];
      if (taken * 2 >= events.length) [events, taken] = [events.slice(taken), 0];
      if (paused && !closed && events.length - taken < lowWaterMark) {
        paused = false;
        pausable.resume();
      }
      return Promise.resolve({ value, done: false });
    }
    if (!failure) return closed ? close() : new Promise((resolve, reject) => readers.push({ resolve, reject }));
    const { error } = failure;
    failure = undefined;
    return Promise.reject(error);
  }

  subscriptions.add(source, type, (...args) => {
    const value = pick(args);
    if (readers.length > 0) return readers.shift()?.resolve({ value, done: false });
    if (events.push(value) - taken <= highWaterMark || paused) return;
    paused = true;
    pausable.pause();
  });
  subscriptions.addFailures(source, type, signal, fail);
  for (const name of options.close ?? []) subscriptions.add(source, name, close);
  const iterator = { next, return: close, throw: fail, [Symbol.asyncIterator]: () => iterator };
  return iterator;
}

export function addAbortListener(signal: Signal, listener: AnyFunction): Disposable {
  validateAbortSignal(signal ?? null, "signal");
  validateFunction(listener, "listener");
  if (signal.aborted) queueMicrotask(() => listener());
  else signal.addEventListener("abort", listener, { once: true });
  return { [Symbol.dispose]: () => signal.removeEventListener("abort", listener) };
}

function getEventListeners(source: Source, type: EventName): unknown[] {
  if (isEmitter(source)) return source.listeners(type);
  if (!isTarget(source)) throw notASource("emitter", source);
  return (require("../dom/event-target.ts") as typeof import("../dom/event-target.ts")).listenersOf(
    source as never,
    type as string,
  );
}

const targetLimits = new WeakMap<Target, number>();

function getMaxListeners(source: Source): number {
  if (isEmitter(source)) return source.getMaxListeners();
  if (!isTarget(source)) throw notASource("emitter", source);
  return targetLimits.get(source) ?? ("aborted" in source ? 0 : EventEmitter.defaultMaxListeners);
}

function setMaxListeners(count = EventEmitter.defaultMaxListeners, ...sources: Source[]): void {
  validateNumber(count, "setMaxListeners", 0);
  if (sources.length === 0) EventEmitter.defaultMaxListeners = count;
  for (const source of sources) {
    if (isEmitter(source)) source.setMaxListeners(count);
    else if (isTarget(source)) targetLimits.set(source, count);
    else throw notASource("eventTargets", source);
  }
}

export default withLazy(
  Object.assign(EventEmitter, {
    usingDomains: false,
    once,
    on,
    addAbortListener,
    getEventListeners,
    getMaxListeners,
    setMaxListeners,
    listenerCount: (source: Source, type: EventName) => getEventListeners(source, type).length,
  }),
  {
    EventEmitterAsyncResource: () =>
      (require("./async-emitter.ts") as typeof import("./async-emitter.ts")).EventEmitterAsyncResource,
  },
);
