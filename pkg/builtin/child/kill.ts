import * as ops from "ops:child";
import { afterTurn, hooks } from "../core/core.ts";
import { invalidArgType } from "../errors/errors.ts";
import type { Process } from "../process/node-process.ts";
import { signalName, signalNumber } from "../process/signals.ts";

/** Node goes on running after these. */
const harmless = ["SIGCHLD", "SIGCONT", "SIGPIPE", "SIGURG", "SIGUSR1", "SIGWINCH"];

/** `process.kill`. A test that signals itself is heard by its own listeners, or else has exited. */
export function kill(process: Process, pid: number, signal: string | number): true {
  // biome-ignore lint/suspicious/noDoubleEquals: a pid that was read from a file is a string
  if (pid != (pid | 0)) throw invalidArgType("pid", "number", pid);
  const number = signalNumber(signal ?? "SIGTERM");
  const isSelf = ops.kill(pid | 0, number);
  const name = signalName(number) as string;
  if (isSelf && process.listenerCount(name) > 0) {
    afterTurn(() => process.emit(name, name, number));
  } else if (isSelf && !harmless.includes(name)) {
    hooks.exit(128 + number, `process.kill() aimed ${name} at avril's own process`);
  }
  return true;
}
