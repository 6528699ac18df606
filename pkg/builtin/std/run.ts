import * as ops from "ops:child";
import { utf8Slice } from "natives";
import { invalidArgValue, validateArray, validateInteger, validateString } from "../errors/errors.ts";
import { toData, toPath } from "../fs/arguments.ts";
import { signalName, signals } from "../process/signals.ts";
import type { RunOptions, RunResult } from "./avril-std.ts";

/** An error's message holds this many of the last bytes of stderr. */
const tailSize = 4096;

export function textOf(bytes: Uint8Array | null, from = 0): string {
  return bytes ? utf8Slice(bytes, Math.max(from, 0), bytes.length) : "";
}

function toStdio(name: string, fd: number, way: unknown): ops.StdioIn {
  if (way === "inherit") return { kind: "fd", fd };
  if (way === "piped" || way === "null") return { kind: way === "piped" ? "pipe" : "ignore" };
  throw invalidArgValue(`options.${name}`, way, 'must be "piped", "inherit" or "null"');
}

function start(command: string, args: readonly string[], options: RunOptions): ops.Child {
  const { cwd, env = {}, clearEnv = false, stdin = "null", stdout = "piped", stderr = "piped" } = options;
  validateString(command, "command");
  validateArray(args, "args");
  const stdio = { stdin: stdin === "inherit" || stdin === "null" ? stdin : "piped", stdout, stderr };
  const folder = cwd === undefined ? undefined : toPath(cwd, "options.cwd");
  try {
    return ops.spawn({
      file: command,
      argv: [command, ...args.map(String)],
      cwd: folder,
      env: Object.fromEntries(Object.entries(env).filter((pair): pair is [string, string] => pair[1] !== undefined)),
      clearEnv,
      stdio: Object.entries(stdio).map(([name, way], fd) => toStdio(name, fd, way)),
      detached: false,
    });
  } catch (error) {
    throw explainStart(error, folder);
  }
}

/** The system gives one code for a missing program and for a missing folder. */
export function explainStart(error: unknown, cwd: string | undefined): unknown {
  if (!(error instanceof Error) || (error as { code?: string }).code !== "ENOENT") return error;
  const causes = `no such program, on PATH or by that path${cwd === undefined ? "" : `, or no folder "${cwd}"`}`;
  return Object.assign(new Error(`${error.message}: ${causes}`), error);
}

export async function runToEnd(command: string, args: readonly string[], options: RunOptions): Promise<RunResult> {
  const { stdin = "null", check = true, timeout = 0, signal } = options;
  const input = stdin === "inherit" || stdin === "null" ? "" : toData(stdin, null, "options.stdin");
  validateInteger(timeout, "options.timeout", 0);
  if (signal?.aborted) throw signal.reason;
  const { handle } = start(command, args, options);
  const abort = () => ops.signalChild(handle, signals.SIGKILL);
  signal?.addEventListener("abort", abort);
  const { exit, output, error } = await ops.collect(handle, input, {
    timeout,
    maxBuffer: 0,
    killSignal: signals.SIGKILL,
  });
  signal?.removeEventListener("abort", abort);
  if (signal?.aborted) throw signal.reason;

  const code = exit.code ?? null;
  const result = { success: code === 0, code, signal: signalName(exit.signal), stdout: output[1], stderr: output[2] };
  if (!error && (result.success || !check)) return result as RunResult;
  const ending = code === null ? `was killed by ${result.signal}` : `exited with code ${code}`;
  const stderr = textOf(result.stderr, (result.stderr?.length ?? 0) - tailSize).trimEnd();
  const summary = `${[command, ...args].join(" ")} ${error ? `did not end within ${timeout}ms` : ending}`;
  const failure = new Error(stderr ? `${summary}\n${stderr}` : summary);
  // Not enumerable, or logging the error would list the output byte by byte.
  for (const [name, value] of Object.entries(result)) Object.defineProperty(failure, name, { value, writable: true });
  throw failure;
}
