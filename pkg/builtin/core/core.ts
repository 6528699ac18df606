// The one module that every isolate loads. Other builtins import the core through this file alone,
// apart from the enums, which leave no code.
// Go and C++ call some of these exports by name.

export { type Context, getContext, runInContext, setContext } from "./context.ts";
export { evaluateEntry } from "./entry.ts";
export { codedToString, locateError, makeError, prepareStack } from "./exceptions.ts";
export { type Hooks, hooks, type Origin, reportError } from "./faults.ts";
export { apply, list, NativeError, NativePromise, observe, parseJSON, table, then } from "./intrinsics.ts";
export {
  afterTurn,
  alive,
  deliveries,
  describePending,
  later,
  pause,
  type Scheduler,
  setScheduler,
  turn,
} from "./loop.ts";
export { awaitOp, complete, listening, pendingOps, ref, unref, whenDone } from "./pending.ts";
export { boot, builtinNames, invoke, loadGlobal, publicValue } from "./registry.ts";
export { mustBeFunction, nextTick, queueMicrotask, runTask } from "./tasks.ts";
