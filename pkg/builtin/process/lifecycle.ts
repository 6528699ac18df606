// How errors and exits reach the listeners of `process`.

import { apply, getContext, hooks, type Origin } from "../core/core.ts";
import { type AnyFunction, nodeError, validateFunction, validateInteger } from "../errors/errors.ts";
import { EventEmitter } from "../events/emitter.ts";

/** The members of `process` that concern its end. */
export interface Lifecycle {
  exitCode: number | string | null | undefined;
  _exiting: boolean;
  exit(code?: number | string | null): void;
  reallyExit(code?: number): void;
  setUncaughtExceptionCaptureCallback(callback: AnyFunction | null): void;
  hasUncaughtExceptionCaptureCallback(): boolean;
}

const { listeners } = EventEmitter.prototype;

export function installLifecycle(process: EventEmitter & Lifecycle, testing: boolean): void {
  let exitCode: number | undefined;
  let capture: AnyFunction | null = null;
  let exiting = false;
  let raising = false;

  /** Stands for the runner among the listeners. A guest that took it off may still hand it an error. */
  function failRun(error: unknown): void {
    if (!raising) hooks.uncaught(error, "uncaughtException", getContext());
  }

  function dispatch(event: Origin, error: unknown, detail: unknown): boolean {
    const listening: AnyFunction[] = apply(listeners, process, [event]);
    const captured = event === "uncaughtException" && capture;
    // Counted by hand and before any listener runs: guests replace array methods.
    let runnerListens = false;
    for (let i = 0; i < listening.length; i++) runnerListens ||= listening[i] === failRun;
    raising = runnerListens;
    try {
      if (captured) captured(error);
      else process.emit(event, error, detail);
    } finally {
      raising = false;
    }
    return !runnerListens && (listening.length > 0 || !!captured);
  }

  hooks.listeners = (error, origin, promise) => {
    if (origin === "unhandledRejection" && apply(listeners, process, [origin]).length > 0) {
      return dispatch(origin, error, promise);
    }
    const thrown = origin === "unhandledRejection" ? asError(error) : error;
    process.emit("uncaughtExceptionMonitor", thrown, origin);
    return dispatch("uncaughtException", thrown, origin);
  };

  hooks.lifecycle = (event, code) => {
    exitCode = code ?? exitCode;
    if (exiting) return exitCode;
    process._exiting = exiting = event === "exit";
    try {
      process.emit(event, exitCode ?? 0);
      return exitCode;
    } finally {
      // Under --isolation=none another file follows, and has a verdict of its own.
      if (testing && exiting) {
        exitCode = undefined;
        process._exiting = exiting = false;
      }
    }
  };

  Object.defineProperty(process, "exitCode", {
    enumerable: true,
    get: () => exitCode,
    set(code: unknown) {
      const number = typeof code === "string" && code !== "" && !Number.isNaN(+code) ? +code : (code ?? undefined);
      if (number !== undefined) validateInteger(number, "code");
      exitCode = number;
    },
  });
  process._exiting = false;
  process.reallyExit = (code = 0) => hooks.exit(code);
  process.exit = function exit(code) {
    if (code !== undefined) process.exitCode = code;
    let status = exitCode;
    try {
      status = hooks.lifecycle?.("exit");
    } catch (error) {
      hooks.uncaught(error, "uncaughtException", getContext());
    }
    process.reallyExit(status ?? 0);
  };
  process.hasUncaughtExceptionCaptureCallback = () => capture !== null;
  process.setUncaughtExceptionCaptureCallback = (callback) => {
    if (callback !== null) validateFunction(callback, "fn");
    if (callback && capture) {
      throw nodeError(Error, "ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET", "A capture callback is already active");
    }
    capture = callback;
  };
  if (testing) process.on("uncaughtException", failRun).on("unhandledRejection", failRun);
}

function asError(reason: unknown): unknown {
  if (typeof reason === "object" && reason !== null && Object.hasOwn(reason, "stack")) return reason;
  const shown = typeof reason === "object" && reason !== null ? "#<Object>" : String(reason);
  return nodeError(Error, "ERR_UNHANDLED_REJECTION", `Nothing handled a promise rejected with the reason "${shown}".`);
}
