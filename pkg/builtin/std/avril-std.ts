// avril:std: subprocesses, the environment and authority, with the file operations that scripts need most.

import { envNames, getEnv, identity, setEnv } from "ops:process";
import * as ops from "ops:std";
import { hooks } from "../core/core.ts";
import { invalidArgType, validateInteger, validateObject, validateString } from "../errors/errors.ts";
import { changeDirectory, workingDirectory } from "../process/cwd.ts";

export type { DirEntry, FileInfo } from "../fs/avril-fs.ts";
export { lstat, readDir, remove, rename, stat } from "../fs/avril-fs.ts";

const self = identity();

/** The arguments after the file's name in `avril run FILE ARGS…`. */
export const args: readonly string[] = self.args;

/** The file's own environment, which its subprocesses inherit. */
export const env = {
  get(name: string): string | undefined {
    validateString(name, "name");
    return getEnv(name) ?? undefined;
  },
  has(name: string): boolean {
    return env.get(name) !== undefined;
  },
  set(name: string, value: string): void {
    validateString(name, "name");
    validateString(value, "value");
    if (!/^[^=\0]+$/.test(name) || value.includes("\0")) {
      throw new TypeError(
        `Cannot set ${JSON.stringify(name)}: a name needs a character and no "=", and neither it nor its value may hold a NUL`,
      );
    }
    setEnv(name, value);
  },
  delete(name: string): void {
    validateString(name, "name");
    setEnv(name, undefined);
  },
  /** Holds only the variables that are granted. */
  toObject(): Record<string, string> {
    return Object.fromEntries(envNames().map((name) => [name, getEnv(name) as string]));
  },
};

export const process = {
  args: args as readonly string[],
  pid: self.pid as number,
  /** "linux" or "darwin". */
  platform: self.platform as string,
  /** "x64" or "arm64". */
  arch: self.arch as string,
  /** The path of the avril binary. */
  execPath: self.execPath as string,
  /** The file's own working directory. */
  cwd(): string {
    return workingDirectory();
  },
  chdir(directory: string): void {
    validateString(directory, "directory");
    changeDirectory(directory);
  },
  /** Ends the program. In a test it fails the file. */
  exit(code = 0): never {
    validateInteger(code, "code");
    return hooks.exit(code) as never;
  },
};

export interface RunOptions {
  args?: readonly string[] | undefined;
  cwd?: string | { href: string; protocol: string } | undefined;
  /** Added to the file's environment. */
  env?: Record<string, string | undefined> | undefined;
  /** Passes `env` alone. */
  clearEnv?: boolean | undefined;
  /** The program's input; or "inherit"; or "null", the default, for none. */
  stdin?: string | ArrayBufferView | undefined;
  /** The default, "piped", captures the stream. */
  stdout?: "piped" | "inherit" | "null" | undefined;
  stderr?: "piped" | "inherit" | "null" | undefined;
  /** Whether to reject unless the exit code is 0. The default is true. */
  check?: boolean | undefined;
  /** After these many milliseconds, kills the program and rejects. */
  timeout?: number | undefined;
  /** An AbortSignal, which kills the program and rejects with its reason. */
  signal?:
    | {
        readonly aborted: boolean;
        readonly reason?: unknown;
        addEventListener(type: "abort", listener: () => void): void;
        removeEventListener(type: "abort", listener: () => void): void;
      }
    | undefined;
}

export interface RunResult {
  success: boolean;
  /** Null after a signal. */
  code: number | null;
  /** Such as "SIGTERM". */
  signal: string | null;
  /** Null unless captured. */
  stdout: Uint8Array<ArrayBuffer> | null;
  stderr: Uint8Array<ArrayBuffer> | null;
}

export interface Running extends Promise<RunResult> {
  /** The program's stdout, as UTF-8. */
  text(): Promise<string>;
  /** The program's stdout, parsed. */
  // biome-ignore lint/suspicious/noExplicitAny: as JSON.parse
  json<T = any>(): Promise<T>;
}

/** Runs a program to its end, with no shell. A rejection for its exit has the members of RunResult. */
export function run(command: string, args?: readonly string[], options?: RunOptions): Running;
export function run(command: string, options: RunOptions): Running;
export function run(command: string, second?: readonly string[] | RunOptions, third?: RunOptions): Running {
  const { runToEnd, textOf } = require("./run.ts") as typeof import("./run.ts");
  const hasList = second === undefined || Array.isArray(second);
  const options = (hasList ? (third ?? {}) : second) as RunOptions;
  validateObject(options, "options");
  const running = runToEnd(command, (hasList ? (second as string[]) : undefined) ?? options.args ?? [], options);
  async function text(): Promise<string> {
    const { stdout } = await running;
    if (!stdout) throw new TypeError(`The stdout of ${command} was not captured: leave out the "stdout" option`);
    return textOf(stdout);
  }
  return Object.assign(running, { text, json: async () => JSON.parse(await text()) });
}

/** For each kind, `true` keeps all that is held, and a list keeps its overlap with what is held. */
export type Pledge = {
  [kind in "read" | "write" | "net" | "env" | "run" | "js-exec"]?: boolean | readonly string[] | undefined;
};

/** Gives up, for the rest of the file, all authority that is not named. It never widens. */
export function pledge(keep: Pledge = {}): void {
  validateObject(keep, "keep");
  const kinds = Object.entries(keep).map(([kind, values = false]) => {
    if (typeof values === "boolean") return [kind, values ? null : []];
    if (Array.isArray(values) && values.every((value) => typeof value === "string")) return [kind, values];
    throw invalidArgType(`keep.${kind}`, ["boolean", "an array of strings"], values);
  });
  ops.pledge(Object.fromEntries(kinds));
}
