// From the arguments of node:child_process to a command for the op.

import type { CommandIn, StdioIn as Stdio } from "ops:child";
import {
  invalidArgType,
  invalidArgValue,
  nodeError,
  type Signal,
  validateAbortSignal,
  validateInteger,
  validateNumber,
  validateObject,
  validateOneOf,
  validateString,
} from "../errors/errors.ts";
import { type PathLike, toPath } from "../fs/arguments.ts";
import { env as view } from "../process/env.ts";
import { process } from "../process/node-process.ts";
import { signalNumber } from "../process/signals.ts";

type Command = CommandIn & { file: string; argv: string[]; stdio: Stdio[] };
type StdioOption = string | number | object | null | undefined;

export interface SpawnOptions {
  cwd?: PathLike | null;
  env?: Record<string, unknown> | null;
  argv0?: string;
  stdio?: string | StdioOption[];
  detached?: boolean;
  uid?: number;
  gid?: number;
  shell?: boolean | string;
  serialization?: string;
  signal?: Signal;
  timeout?: number;
  killSignal?: string | number;
  maxBuffer?: number;
  encoding?: string | null;
  input?: string | ArrayBufferView;
}

export interface Plan {
  command: Command;
  options: SpawnOptions;
  killSignal: number;
  /** The index of the "ipc" descriptor, or -1. */
  channel: number;
}

function withoutNull(text: string, name: string): string {
  if (text.includes("\0")) throw invalidArgValue(name, text, "must be a string without null bytes");
  return text;
}

function descriptorOf(option: StdioOption): number | undefined {
  if (typeof option !== "object" || option === null) return typeof option === "number" ? option : undefined;
  const { fd } = option as { fd?: unknown };
  if (typeof fd === "number") return fd;
  return (require("../fs/pipe.ts") as typeof import("../fs/pipe.ts")).Pipe.handOver(option);
}

function toStdio(option: StdioOption, index: number): Stdio {
  if (option === "ignore" || (option == null && index > 2)) return { kind: "ignore" };
  if (option == null || option === "pipe" || option === "overlapped") return { kind: "pipe" };
  if (option === "ipc") return { kind: "channel" };
  const fd = option === "inherit" ? index : descriptorOf(option);
  if (fd === undefined) throw invalidArgValue("stdio", option);
  return { kind: "fd", fd };
}

function toEnv(env: Record<string, unknown>): Record<string, string> {
  const variables: Record<string, string> = {};
  // Inherited members count, as in `Object.create(process.env)`.
  for (const name in env) {
    const value = env[name];
    const label = `options.env['${name}']`;
    if (value !== undefined) variables[withoutNull(name, label)] = withoutNull(`${value}`, label);
  }
  return variables;
}

function validateOptions({ argv0, shell, uid, gid, timeout, signal, serialization }: SpawnOptions): void {
  if (argv0 != null) validateString(argv0, "options.argv0");
  if (shell != null && typeof shell !== "boolean" && typeof shell !== "string") {
    throw invalidArgType("options.shell", ["boolean", "string"], shell);
  }
  if (uid != null) validateInteger(uid, "options.uid", 0);
  if (gid != null) validateInteger(gid, "options.gid", 0);
  if (timeout != null) validateInteger(timeout, "timeout", 0);
  validateAbortSignal(signal, "options.signal");
  validateOneOf(serialization, "options.serialization", [undefined, "json", "advanced"]);
}

/** Takes (file, args?, options?). */
export function plan(file: unknown, second?: unknown, third?: unknown): Plan {
  validateString(file, "file");
  if (file === "") throw invalidArgValue("file", file, "cannot be empty");
  if (second != null && typeof second !== "object") throw invalidArgType("args", "object", second);
  const hasArgs = Array.isArray(second) || second == null;
  const given = hasArgs ? third : second;
  if (given !== undefined) validateObject(given, "options");
  const options: SpawnOptions = { ...given };
  validateOptions(options);
  const args = hasArgs ? ((second ?? []) as unknown[]).map((arg, i) => withoutNull(`${arg}`, `args[${i}]`)) : [];
  let argv = [withoutNull(file, "file"), ...args];
  if (options.shell) argv = [options.shell === true ? "/bin/sh" : options.shell, "-c", argv.join(" ")];

  const listed = typeof options.stdio === "string" ? Array(3).fill(options.stdio) : (options.stdio ?? []);
  if (!Array.isArray(listed)) throw invalidArgValue("stdio", listed);
  const stdio = Array.from({ length: Math.max(listed.length, 3) }, (_, i) => toStdio(listed[i], i));
  const channel = listed.indexOf("ipc");
  if (channel !== listed.lastIndexOf("ipc")) {
    throw nodeError(Error, "ERR_IPC_ONE_PIPE", "Child process can have only one IPC pipe");
  }
  // A guest that replaced process.env expects its children to get the replacement.
  const env = options.env || process.env;
  const inherits = !options.env && env === view;
  const channelEnv = {
    NODE_CHANNEL_FD: `${channel}`,
    NODE_CHANNEL_SERIALIZATION_MODE: options.serialization ?? "json",
  };
  const command: Command = {
    file: argv[0],
    argv: [options.argv0 ?? argv[0], ...argv.slice(1)],
    cwd: options.cwd == null ? undefined : toPath(options.cwd, "options.cwd"),
    env: { ...(!inherits && toEnv(env)), ...(channel >= 0 && channelEnv) },
    clearEnv: !inherits,
    stdio,
    detached: !!options.detached,
    uid: options.uid,
    gid: options.gid,
  };
  return { command, options, channel, killSignal: signalNumber(options.killSignal ?? "SIGTERM") };
}

export function maxBufferOf({ maxBuffer }: SpawnOptions): number {
  if (maxBuffer != null) validateNumber(maxBuffer, "options.maxBuffer", 0);
  return maxBuffer ?? 1024 * 1024;
}

export type SpawnError = Error & { code: string; errno: number };

/** Adds what Node's errors say of a start that failed. Anything but a system error, such as a denial, is thrown. */
export function spawnError(error: unknown, call: string, { file, argv }: Command): SpawnError {
  const { errno, code } = error as SpawnError;
  if (errno === undefined) throw error;
  const syscall = `${call} ${file}`;
  return Object.assign(new Error(`${syscall} ${code}`), { errno, code, syscall, path: file, spawnargs: argv.slice(1) });
}
