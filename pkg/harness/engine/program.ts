// `avril run`: evaluates one module, and ends when nothing is pending.

import { write } from "ops:core";
import { exit, format } from "ops:engine";
import { alive, evaluateEntry, hooks, later, reportError } from "../../builtin/core/core.ts";
import type { Preloads } from "../../builtin/process/preload.ts";

let exiting = false;

function leave(code: number | undefined): void {
  if (!exiting) {
    exiting = true;
    code = hooks.lifecycle?.("exit", code) ?? code;
  }
  exit(code ?? 0);
}

export function runProgram(entry: number, preloads: Preloads): void {
  let evaluated = false;
  hooks.exit = leave;
  hooks.uncaught = (error): void => {
    write(2, `${format((require("./thrown.ts") as typeof import("./thrown.ts")).describe(error))}\n`);
    try {
      leave(1);
    } finally {
      exit(1);
    }
  };
  hooks.idle = (): void => {
    hooks.lifecycle?.("beforeExit");
    later(() => {
      if (alive()) return;
      if (!evaluated) write(2, "Error: the top-level await can never settle, as nothing is pending\n");
      leave(evaluated ? undefined : 13);
    });
  };
  const done = (): void => {
    evaluated = true;
  };
  const fail = (error: unknown): void => {
    done();
    reportError(error);
  };
  const start = (): void => evaluateEntry(entry, done, fail);
  if (!preloads.inline && preloads.require.length + preloads.import.length === 0) {
    start();
    return;
  }
  const { preload } = require("../../builtin/process/preload.ts") as typeof import("../../builtin/process/preload.ts");
  later(() => preload(preloads).then(start, fail));
}
