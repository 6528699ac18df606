// Signals by name, and their delivery to the listeners of `process`.

import { catchSignal, nextSignal, releaseSignal, signalNumbers } from "ops:process";
import { unref, whenDone } from "../core/core.ts";
import { nodeError } from "../errors/errors.ts";
import type { EventEmitter } from "../events/emitter.ts";

export const signals: Readonly<Record<string, number>> = Object.freeze(
  Object.assign(Object.create(null), signalNumbers()),
);

export function signalName(number: number): string | null {
  return Object.keys(signals).find((name) => signals[name] === number) ?? null;
}

export function signalNumber(signal: unknown): number {
  const number = typeof signal === "string" ? signals[signal.toUpperCase()] : signal;
  if (typeof number === "number" && (number === 0 || signalName(number))) return number;
  throw nodeError(TypeError, "ERR_UNKNOWN_SIGNAL", `Unknown signal: ${String(signal)}`);
}

const catchers = new Map<string, number>();

export function startCatching(process: EventEmitter, name: string): void {
  if (!(name in signals) || catchers.has(name)) return;
  const catcher = catchSignal(signals[name]);
  catchers.set(name, catcher);
  const wait = () => {
    const next = nextSignal(catcher);
    unref(next);
    whenDone(next, (_, arrived) => {
      if (!arrived) return;
      wait();
      process.emit(name, name, signals[name]);
    });
  };
  wait();
}

export function stopCatching(name: string): void {
  const catcher = catchers.get(name);
  if (catchers.delete(name)) releaseSignal(catcher as number);
}
