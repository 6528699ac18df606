import { type AnyFunction, nodeError } from "../errors/errors.ts";
import { type PathLike, toPath } from "../fs/arguments.ts";
import { process } from "../process/node-process.ts";
import type { ChildProcess } from "./child-process.ts";
import { plan, type SpawnOptions } from "./command.ts";
import { execFileSync, execSync, spawnSync } from "./sync.ts";

// The async forms bring streams with them.
const loadChild = () => require("./child-process.ts") as typeof import("./child-process.ts");
const loadExec = () => require("./exec.ts") as typeof import("./exec.ts");

function spawn(file: string, args?: unknown, options?: SpawnOptions): ChildProcess {
  return loadChild().ChildProcess.start(plan(file, args, options));
}

type ForkOptions = SpawnOptions & { execPath?: string; execArgv?: string[]; silent?: boolean };

function fork(module: PathLike, second?: string[] | ForkOptions | null, third?: ForkOptions): ChildProcess {
  const args = Array.isArray(second) ? second : [];
  const options = (Array.isArray(second) ? third : (second ?? third)) ?? {};
  const kind = options.stdio ?? (options.silent ? "pipe" : "inherit");
  const stdio = typeof kind === "string" ? [kind, kind, kind, "ipc"] : kind;
  if (!stdio.includes("ipc")) {
    const message = "Forked processes must have an IPC channel, missing value 'ipc' in options.stdio";
    throw nodeError(Error, "ERR_CHILD_PROCESS_IPC_REQUIRED", message);
  }
  // The parent's own script would run in the child again.
  const isScript = (flag: string) => /^(-e|-p|-pe|--eval|--print)$/.test(flag);
  const flags = options.execArgv ?? process.execArgv.filter((flag, i, all) => !isScript(flag) && !isScript(all[i - 1]));
  // A bare name could be taken for one of avril's commands.
  const script = toPath(module, "modulePath").replace(/^(?![./])/, "./");
  return spawn(options.execPath ?? process.execPath, [...flags, script, ...args], { ...options, stdio, shell: false });
}

function withPromiseForm(call: (...args: unknown[]) => ChildProcess): AnyFunction {
  function promised(...args: unknown[]): Promise<unknown> {
    let settle: AnyFunction;
    const promise = new Promise((resolve, reject) => {
      settle = (error: Error | null, stdout: unknown, stderr: unknown) =>
        error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr });
    });
    const child = call(...args, (...outcome: unknown[]) => settle(...outcome));
    return Object.assign(promise, { child });
  }
  return Object.defineProperty(call, Symbol.for("nodejs.util.promisify.custom"), { value: promised });
}

export default {
  spawn,
  fork,
  exec: withPromiseForm((command, ...rest) => loadExec().exec(command as string, ...rest)),
  execFile: withPromiseForm((file, ...rest) => loadExec().execFile(file as string, ...rest)),
  spawnSync,
  execSync,
  execFileSync,
  get ChildProcess(): typeof ChildProcess {
    return loadChild().ChildProcess;
  },
};
