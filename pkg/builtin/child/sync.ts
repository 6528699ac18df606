// The forms that block. The watchdog counts the wait as waiting, not as a spin.

import * as ops from "ops:child";
import { asBuffer, type Buffer } from "../buffer/buffer.ts";
import { nodeError, validateString } from "../errors/errors.ts";
import { toData } from "../fs/arguments.ts";
import { writeSync } from "../fs/contents.ts";
import { signalName } from "../process/signals.ts";
import { maxBufferOf, type Plan, plan, type SpawnError, type SpawnOptions, spawnError } from "./command.ts";

type Output = string | Buffer | null;

interface Result {
  error?: SpawnError;
  status: number | null;
  signal: string | null;
  output: Output[] | null;
  pid: number;
  stdout: Output | undefined;
  stderr: Output | undefined;
}

function run({ command, options, killSignal, channel }: Plan): Result {
  if (channel >= 0) throw nodeError(Error, "ERR_IPC_SYNC_FORK", "IPC cannot be used with synchronous forks");
  const { encoding, timeout = 0 } = options;
  const maxBuffer = maxBufferOf(options);
  const textEncoding = encoding === "buffer" ? undefined : encoding;
  const input = options.input == null ? undefined : toData(options.input, textEncoding, "options.input");
  if (input !== undefined) command.stdio[0] = { kind: "pipe" };
  let child: ops.Child;
  try {
    child = ops.spawn(command);
  } catch (thrown) {
    const error = spawnError(thrown, "spawnSync", command);
    return { error, status: null, signal: null, output: null, pid: 0, stdout: undefined, stderr: undefined };
  }
  const outcome = ops.collectSync(child.handle, input ?? "", { timeout, maxBuffer, killSignal });
  const output = outcome.output.map((bytes) => {
    const buffer = bytes && asBuffer(bytes);
    return buffer && textEncoding ? buffer.toString(textEncoding) : buffer;
  });
  const { error, exit } = outcome;
  return {
    ...(error && { error: spawnError({ ...error.props, code: error.code }, "spawnSync", command) }),
    status: exit.code ?? null,
    signal: signalName(exit.signal),
    output,
    pid: child.pid,
    stdout: output[1],
    stderr: output[2],
  };
}

export function spawnSync(file: string, args?: unknown, options?: SpawnOptions): Result {
  return run(plan(file, args, options));
}

function runChecked(planned: Plan, shown: string): Output | undefined {
  const result = run(planned);
  if (!planned.options.stdio && result.stderr?.length) writeSync(2, result.stderr);
  if (!result.error && result.status === 0) return result.stdout;
  const stderr = result.stderr?.length ? `\n${result.stderr}` : "";
  throw Object.assign(result.error ?? new Error(`Command failed: ${shown}${stderr}`), result);
}

export function execFileSync(file: string, args?: unknown, options?: SpawnOptions): Output | undefined {
  const planned = plan(file, args, options ?? undefined);
  return runChecked(planned, [file, ...(Array.isArray(args) ? args : [])].join(" "));
}

export function execSync(command: string, options?: SpawnOptions): Output | undefined {
  validateString(command, "command");
  const shell = typeof options?.shell === "string" ? options.shell : true;
  return runChecked(plan(command, { ...options, shell }), command);
}
