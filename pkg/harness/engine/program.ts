// `avril run`: evaluates one module, and ends when nothing is pending.

import { exit, format } from "ops:engine";
import { write } from "ops:core";
import { alive, evaluateEntry, hooks, later, reportError } from "../../builtin/core/core.ts";

let exiting = false;

function leave(code: number | undefined): void {
  if (!exiting) {
    exiting = true;
    code = hooks.lifecycle?.("exit", code) ?? code;
  }
  exit(code ?? 0);
}

export function runProgram(entry: number): void {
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
  evaluateEntry(entry, done, (error) => {
    done();
    reportError(error);
  });
}
