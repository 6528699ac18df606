// Calls the guest's functions: test bodies and hooks.

import { brandOf } from "natives";
import { Brand } from "../../builtin/core/brand.enum.ts";
import { apply, type Context, NativeError, runInContext } from "../../builtin/core/core.ts";
import type { AnyFunction, Signal } from "../../builtin/errors/errors.ts";
import * as engine from "../engine/engine.ts";
import { Role } from "../engine/verdict.enum.ts";
import type { Entry, Hook } from "./entry.ts";

/** A test's or a hook's own timeout, or else that of --timeout. */
export function timeoutOr(own: number | undefined): number {
  return own ?? engine.settings().timeout ?? 1 / 0;
}

/** Calls `over` when `fn` is done, and maybe again. A function of two parameters is done when it calls the second. */
export function invoke(
  node: engine.Node,
  context: Context | undefined,
  fn: AnyFunction,
  t: object,
  over: () => void,
): void {
  const call = (body: AnyFunction, returned: () => void) =>
    runInContext(context, engine.call, undefined, [node, body, t, [t], returned]);
  if (fn.length !== 2) {
    call(fn, over);
    return;
  }
  let calls = 0;
  let returned = false;
  const done = (error?: unknown): void => {
    if (++calls === 2) throw new NativeError("callback invoked multiple times");
    if (calls > 2) return;
    if (error) engine.fail(node, error);
    if (returned) over();
  };
  const body = (): unknown => {
    const result: unknown = apply(fn, t, [t, done]);
    if (brandOf(result) !== Brand.Promise) return undefined;
    engine.failWith(node, "Error: passed a callback but also returned a Promise: use one or the other");
    return result;
  };
  call(body, () => {
    returned = true;
    if (calls > 0 || node.failed) over();
  });
}

/** Fails the node when the signal aborts, and calls `stop`. Returns what ends the watch. */
export function watchSignal(node: engine.Node, signal: Signal, stop: () => void): () => void {
  const abort = (): void => {
    engine.fail(node, signal.reason ?? new NativeError("The test was aborted"));
    stop();
  };
  if (signal.aborted) abort();
  else signal.addEventListener("abort", abort);
  return () => signal.removeEventListener("abort", abort);
}

/**
 * Runs a hook on behalf of `entry`, and calls `over` once, with the hook's node if it failed.
 * Returns what gives the hook up.
 */
export function runHook(
  hook: Hook,
  entry: Entry,
  t: object,
  over: (failed: engine.Node | undefined) => void,
): () => void {
  const node = engine.declare(entry.node, Role.Hook, hook.name);
  node.subject = entry;
  let unsubscribe: (() => void) | undefined;
  const end = (): void => {
    if (node.ended) return;
    unsubscribe?.();
    over(engine.end(node) ? undefined : node);
  };
  engine.start(node, timeoutOr(hook.timeout), end);
  if (hook.signal) unsubscribe = watchSignal(node, hook.signal, end);
  if (!node.ended) invoke(node, hook.context, hook.fn, t, end);
  return end;
}
