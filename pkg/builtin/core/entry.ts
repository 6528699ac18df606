// Starts an entry module, for a test file and for a program alike.

import { evaluateModule } from "natives";
import { then } from "./intrinsics.ts";
import { later } from "./loop.ts";
import { invoke } from "./registry.ts";
import { queueMicrotask } from "./tasks.ts";

/** `entry` is an ES module's id, or the complement of a CommonJS module's. */
export function evaluateEntry(entry: number, done: () => void, fail: (error: unknown) => void): void {
  const evaluate = (): void => {
    try {
      if (entry >= 0) {
        then(evaluateModule(entry), done, fail);
      } else {
        invoke("module/require", "runMain", ~entry);
        done();
      }
    } catch (error) {
      fail(error);
    }
  };
  // As in Node, an ES module runs inside a microtask, so its promises come before its ticks.
  later(entry >= 0 ? () => queueMicrotask(evaluate) : evaluate);
}
