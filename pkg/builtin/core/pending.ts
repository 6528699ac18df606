// Async ops that have begun and not completed.

import { type Context, getContext } from "./context.ts";
import { type Exception, makeError } from "./exceptions.ts";
import { NativePromise, table, then } from "./intrinsics.ts";
import { drain, runTask } from "./tasks.ts";

type Done = (error: Error | null, value: never) => void;

interface Pending {
  resolve: (value: unknown) => void;
  context: Context | undefined;
  done: Done | undefined;
  keepsAlive: boolean;
  listens?: boolean;
}

const pendingKey = Symbol();
type OpPromise = Promise<unknown> & { [pendingKey]?: Pending };

const pending = table<Pending>();
let alive = 0;

export function opsAlive(): boolean {
  return alive > 0;
}

export function aliveOpIds(): number[] {
  const ids: number[] = [];
  for (const id in pending) if (pending[id]?.keepsAlive) ids[ids.length] = +id;
  return ids;
}

export function pendingOps(): Pending[] {
  const all: Pending[] = [];
  for (const id in pending) all[all.length] = pending[id] as Pending;
  return all;
}

/** Says that the op is a server's wait for a client, which no test file is held open for. */
export function listening(promise: Promise<unknown>, listens = true): void {
  ((promise as OpPromise)[pendingKey] as Pending).listens = listens;
}

/** The promise of the op that Go has just begun. Generated code calls this. */
export function awaitOp(id: number): Promise<unknown> {
  const op: Pending = { resolve: undefined as never, context: getContext(), done: undefined, keepsAlive: true };
  const promise: OpPromise = new NativePromise((resolve) => {
    op.resolve = resolve;
  });
  promise[pendingKey] = pending[id] = op;
  alive++;
  return promise;
}

function setAlive(op: Pending | undefined, keepsAlive: boolean): void {
  if (!op?.resolve || op.keepsAlive === keepsAlive) return;
  op.keepsAlive = keepsAlive;
  alive += keepsAlive ? 1 : -1;
}

/** Lets the program end, and a test count as stuck, while this op is pending. Takes an op's own promise. */
export function unref(promise: Promise<unknown>): void {
  setAlive((promise as OpPromise)[pendingKey], false);
}

export function ref(promise: Promise<unknown>): void {
  setAlive((promise as OpPromise)[pendingKey], true);
}

/**
 * Delivers an op's result as Node delivers callbacks: as a task of its own, where a throw is an uncaught
 * exception. Takes an op's own promise, in the task that made it; the promise then never settles.
 */
export function whenDone<T>(promise: Promise<T>, done: (error: Error | null, value: T) => void): void {
  ((promise as OpPromise)[pendingKey] as Pending).done = done;
}

export function complete(id: number, exception: Exception | null, value: unknown): void {
  const op = pending[id] as Pending;
  const resolve = op.resolve;
  delete pending[id];
  setAlive(op, false);
  op.resolve = undefined as never;
  if (op.done) {
    runTask(op.context, op.done, undefined, [exception && makeError(exception), value]);
  } else if (exception) {
    runTask(op.context, rejectWithAwaiters, undefined, [resolve, exception]);
  } else {
    resolve(value);
    drain();
  }
}

/** An error made inside a reaction gets the `at async` frames of whoever awaits the chain. */
function rejectWithAwaiters(resolve: (value: unknown) => void, exception: Exception): void {
  let open: () => void = undefined as never;
  const gate = new NativePromise<void>((fulfil) => {
    open = fulfil;
  });
  resolve(
    then(gate, () => {
      throw makeError(exception);
    }),
  );
  // Only now, so that the job which joins the two chains runs first.
  open();
}
