// The one module that every isolate loads. Other builtins import the core through this file alone.

export { Brand } from "./brand.ts";
export { type Context, getContext, runInContext, setContext } from "./context.ts";
export { type Hooks, hooks, type Origin, reportError } from "./faults.ts";
export { handlers } from "./handlers.ts";
export { apply, observe } from "./intrinsics.ts";
export { type Scheduler, setScheduler } from "./loop.ts";
export { awaitOp, ref, unref, whenDone } from "./pending.ts";
export { nextTick, queueMicrotask, runTask } from "./tasks.ts";
