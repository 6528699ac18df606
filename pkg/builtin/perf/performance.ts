// The performance global. `now` is all that most files use, so the timeline loads later.

import { now } from "natives";
import type { AnyFunction } from "../errors/errors.ts";

const timeline = () => require("./timeline.ts") as typeof import("./timeline.ts");
const errors = () => require("../errors/errors.ts") as typeof import("../errors/errors.ts");

const started = now();
const timeOrigin = Date.now();

export class Performance {
  now(): number {
    return now() - started;
  }

  get timeOrigin(): number {
    return timeOrigin;
  }

  mark(name: string, options?: object): object {
    return timeline().mark(name, options);
  }

  measure(name: string, startOrOptions?: string | object, endMark?: string): object {
    return timeline().measure(name, startOrOptions, endMark);
  }

  getEntries(): object[] {
    return timeline().recorded();
  }

  getEntriesByName(name: string, type?: string): object[] {
    return timeline().recorded(type, `${name}`);
  }

  getEntriesByType(type: string): object[] {
    return timeline().recorded(`${type}`);
  }

  clearMarks(name?: string): void {
    timeline().clear("mark", name);
  }

  clearMeasures(name?: string): void {
    timeline().clear("measure", name);
  }

  clearResourceTimings(name?: string): void {
    timeline().clear("resource", name);
  }

  /** undici calls this after every request. */
  markResourceTiming(timing: { startTime: number; endTime: number }, url: string, initiatorType: string): object {
    return timeline().resource(timing, url, initiatorType);
  }

  setResourceTimingBufferSize(size: number): void {
    timeline().limits.resource = size;
  }

  timerify(fn: AnyFunction, options?: object): AnyFunction {
    return timeline().timerify(fn, options);
  }

  eventLoopUtilization(): never {
    throw errors().notSupported("performance.eventLoopUtilization");
  }

  toJSON(): object {
    return { timeOrigin };
  }

  get [Symbol.toStringTag](): string {
    return "Performance";
  }
}

export const performance = new Performance();
