// Marks, measures and their observers.

import {
  type AnyFunction,
  invalidArgValue,
  missingArgs,
  nodeError,
  validateArray,
  validateFunction,
  validateNumber,
  validateObject,
} from "../errors/errors.ts";
import { setImmediate } from "../timers/timers.ts";
import { performance } from "./performance.ts";

function cloned(detail: unknown): unknown {
  return detail == null
    ? null
    : (require("../messaging/clone.ts") as typeof import("../messaging/clone.ts")).structuredClone(detail);
}

function timestamp(value: unknown, name: string): number {
  validateNumber(value, name);
  if (value < 0) throw nodeError(TypeError, "ERR_PERFORMANCE_INVALID_TIMESTAMP", `${value} is not a valid timestamp`);
  return value;
}

export class PerformanceEntry {
  constructor(
    readonly name: string,
    readonly entryType: string,
    readonly startTime: number,
    readonly duration: number,
    readonly detail: unknown,
  ) {}

  toJSON(): object {
    return { ...this };
  }
}

export class PerformanceMark extends PerformanceEntry {
  constructor(name: string, options?: { startTime?: number; detail?: unknown }) {
    if (name === undefined) throw missingArgs("name");
    if (options != null) validateObject(options, "options");
    super(
      `${name}`,
      "mark",
      timestamp(options?.startTime ?? performance.now(), "startTime"),
      0,
      cloned(options?.detail),
    );
  }
}

export class PerformanceMeasure extends PerformanceEntry {}
export class PerformanceResourceTiming extends PerformanceEntry {}

const kept: Record<string, PerformanceEntry[]> = { mark: [], measure: [], resource: [] };
export const limits: Record<string, number> = { mark: Infinity, measure: Infinity, resource: 250 };
const markTimes = new Map<string, number>();
const observers = new Map<PerformanceObserver, (entry: PerformanceEntry) => void>();

function select(entries: PerformanceEntry[], type?: string, name?: string): PerformanceEntry[] {
  return entries
    .filter((entry) => (type ?? entry.entryType) === entry.entryType && (name ?? entry.name) === entry.name)
    .sort((a, b) => a.startTime - b.startTime);
}

export function recorded(type?: string, name?: string): PerformanceEntry[] {
  return select(Object.values(kept).flat(), type, name);
}

export function clear(type: string, name: string | undefined): void {
  kept[type] = kept[type].filter((entry) => name !== undefined && entry.name !== `${name}`);
  if (type === "mark" && name === undefined) markTimes.clear();
  else if (type === "mark") markTimes.delete(`${name}`);
}

function record<T extends PerformanceEntry>(entry: T): T {
  if (kept[entry.entryType]?.length < limits[entry.entryType]) kept[entry.entryType].push(entry);
  for (const offer of observers.values()) offer(entry);
  return entry;
}

export function mark(name: string, options?: object): PerformanceMark {
  const entry = new PerformanceMark(name, options);
  markTimes.set(entry.name, entry.startTime);
  return record(entry);
}

function timeOf(mark: unknown): number | undefined {
  if (mark === undefined || typeof mark === "number") return mark && timestamp(mark, "mark");
  if (markTimes.has(`${mark}`)) return markTimes.get(`${mark}`);
  const { DOMException } = require("../dom/exception.ts") as typeof import("../dom/exception.ts");
  throw new DOMException(`The "${mark}" performance mark has not been set`, "SyntaxError");
}

export function measure(name: string, startOrOptions?: string | object, endMark?: string): PerformanceMeasure {
  if (name === undefined) throw missingArgs("name");
  const options = (typeof startOrOptions === "object" ? (startOrOptions ?? {}) : { start: startOrOptions }) as Record<
    string,
    unknown
  >;
  const [start, end, duration] = [options.start, endMark ?? options.end, options.duration].map(timeOf);
  if (start !== undefined && end !== undefined && duration !== undefined) {
    const message = "Must not have options.start, options.end, and options.duration specified";
    throw nodeError(TypeError, "ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS", message);
  }
  const to = end ?? (start !== undefined && duration !== undefined ? start + duration : performance.now());
  const from = start ?? (end !== undefined && duration !== undefined ? end - duration : 0);
  return record(new PerformanceMeasure(`${name}`, "measure", from, to - from, cloned(options.detail)));
}

export function resource(
  { startTime, endTime }: { startTime: number; endTime: number },
  url: string,
  initiatorType: string,
): object {
  const entry = new PerformanceResourceTiming(url, "resource", startTime, endTime - startTime, null);
  return record(Object.assign(entry, { initiatorType }));
}

export function timerify(
  fn: AnyFunction,
  options: { histogram?: { record(nanoseconds: number): void } } = {},
): AnyFunction {
  validateFunction(fn, "fn");
  function timerified(this: unknown, ...args: unknown[]): unknown {
    const start = performance.now();
    const finish = () => {
      const entry = record(new PerformanceEntry(fn.name, "function", start, performance.now() - start, args));
      options.histogram?.record(Math.ceil(entry.duration * 1e6));
    };
    const result = new.target ? Reflect.construct(fn, args) : fn.apply(this, args);
    if (!new.target && typeof result?.finally === "function") return result.finally(finish);
    finish();
    return result;
  }
  return Object.defineProperties(timerified, {
    name: { value: `timerified ${fn.name}` },
    length: { value: fn.length },
  });
}

export class PerformanceObserverEntryList {
  readonly #entries: PerformanceEntry[];

  constructor(entries: PerformanceEntry[]) {
    this.#entries = entries;
  }

  getEntries(): PerformanceEntry[] {
    return select(this.#entries);
  }

  getEntriesByType(type: string): PerformanceEntry[] {
    return select(this.#entries, type);
  }

  getEntriesByName(name: string, type?: string): PerformanceEntry[] {
    return select(this.#entries, type, name);
  }
}

export class PerformanceObserver {
  static readonly supportedEntryTypes = Object.freeze(["function", "mark", "measure", "resource"]);
  readonly #callback: AnyFunction;
  #types = new Set<string | undefined>();
  #waiting: PerformanceEntry[] = [];

  constructor(callback: AnyFunction) {
    validateFunction(callback, "callback");
    this.#callback = callback;
  }

  observe(options: { entryTypes?: string[]; type?: string; buffered?: boolean } = {}): void {
    validateObject(options, "options");
    const { entryTypes, type, buffered } = options;
    if (entryTypes === undefined && type === undefined) throw missingArgs("options.entryTypes", "options.type");
    if (entryTypes && type)
      throw invalidArgValue("options.entryTypes", entryTypes, "cannot be set together with options.type");
    if (entryTypes !== undefined) validateArray(entryTypes, "options.entryTypes");
    this.#types = entryTypes ? new Set(entryTypes) : this.#types.add(type);
    observers.set(this, (entry) => this.#offer(entry));
    if (type && buffered) for (const entry of recorded(type)) this.#offer(entry);
  }

  #offer(entry: PerformanceEntry): void {
    if (!this.#types.has(entry.entryType) || this.#waiting.push(entry) > 1) return;
    setImmediate(
      () => this.#waiting.length > 0 && this.#callback(new PerformanceObserverEntryList(this.takeRecords()), this),
    );
  }

  takeRecords(): PerformanceEntry[] {
    return this.#waiting.splice(0);
  }

  disconnect(): void {
    observers.delete(this);
    this.#types.clear();
    this.#waiting = [];
  }
}
