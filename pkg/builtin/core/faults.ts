import { type Context, getContext } from "./context.ts";

export type Origin = "uncaughtException" | "unhandledRejection";

/** Where the core calls out. */
export interface Hooks {
  /** Set by node:process. Tells the listeners, and returns true if they have dealt with the error. */
  listeners: ((error: unknown, origin: Origin, promise?: Promise<unknown>) => boolean) | undefined;
  /** Set by node:process. Makes any `code` the `process.exitCode`, emits the event, and returns `process.exitCode`. */
  lifecycle: ((event: "beforeExit" | "exit", code?: number) => number | undefined) | undefined;
  /** Set by the harness: an error that nothing dealt with, and the context that it came from. */
  uncaught: (error: unknown, origin: Origin, context: Context | undefined) => void;
  /** Set by the harness: `process.exit()`. It stops the guest and does not return. `cause` words another way to exit. */
  exit: (code: number, cause?: string) => void;
  /** Set by the harness: nothing is pending that could run code again. */
  idle: () => void;
}

export const hooks = { __proto__: null, listeners: undefined, lifecycle: undefined } as unknown as Hooks;

/** Treats `error` as thrown by a callback. */
export function reportError(error: unknown): void {
  raise(error, "uncaughtException", getContext());
}

export function raise(error: unknown, origin: Origin, context: Context | undefined, promise?: Promise<unknown>): void {
  try {
    if (hooks.listeners?.(error, origin, promise)) return;
  } catch (fromListener) {
    hooks.uncaught(fromListener, "uncaughtException", context);
  }
  hooks.uncaught(error, origin, context);
}
