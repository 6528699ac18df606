// node:process and the `process` global. Most files touch it, so whatever is rarely used loads on demand.

import { load } from "ops:modules";
import { credentials, identity, umask, usage } from "ops:process";
import { engineVersion, heapStatistics, now } from "natives";
import { hooks, nextTick, publicValue } from "../core/core.ts";
import { type AnyFunction, notSupported, validateArray, validateString } from "../errors/errors.ts";
import { EventEmitter, type EventName } from "../events/emitter.ts";
import type { PathLike } from "../fs/arguments.ts";
import { changeDirectory, workingDirectory } from "./cwd.ts";
import { env } from "./env.ts";
import { installLifecycle, type Lifecycle } from "./lifecycle.ts";
import type { Warning } from "./warnings.ts";

const loadSignals = () => require("./signals.ts") as typeof import("./signals.ts");
const loadStdio = () => require("./stdio.ts") as typeof import("./stdio.ts");
const loadWarnings = () => require("./warnings.ts") as typeof import("./warnings.ts");

const { pid, ppid, platform, arch, execPath, entry, args, testing, version, nodeFlags, channel, serialization } =
  identity();
const started = now();
/** The release whose behaviour we follow. Libraries choose their code paths by it. */
const nodeVersion = "26.0.0";

function hrtime(since?: [number, number]): [number, number] {
  if (since !== undefined) validateArray(since, "time");
  const nanoseconds = Math.round(now() * 1e6) - (since ? since[0] * 1e9 + since[1] : 0);
  const seconds = Math.floor(nanoseconds / 1e9);
  return [seconds, nanoseconds - seconds * 1e9];
}
hrtime.bigint = () => BigInt(Math.round(now() * 1e6));

function memoryUsage(): Record<string, number> {
  const [heapTotal, heapUsed, external] = heapStatistics();
  return { rss: memoryUsage.rss(), heapTotal, heapUsed, external, arrayBuffers: external };
}
memoryUsage.rss = () => usage().resident;

function unsupported(name: string): () => never {
  return () => {
    throw notSupported(`process.${name}`);
  };
}

function callRef(method: "ref" | "unref"): (target?: Record<string | symbol, AnyFunction | undefined>) => void {
  return (target) => void (target?.[Symbol.for(`nodejs.${method}`)] ?? target?.[method])?.call(target);
}

const members = {
  title: "avril",
  version: `v${nodeVersion}`,
  versions: { node: nodeVersion, v8: engineVersion(), avril: version },
  release: { name: "node" },
  features: { inspector: false, ipv6: true, tls: true, require_module: true, typescript: "transform" },
  config: { target_defaults: {}, variables: {} },
  allowedNodeEnvironmentFlags: new Set<string>(),
  sourceMapsEnabled: true,
  platform,
  arch,
  pid,
  ppid,
  execPath,
  execArgv: nodeFlags,
  argv: entry ? [execPath, entry, ...args] : [execPath, ...args],
  argv0: "avril",
  env,
  nextTick,
  hrtime,
  memoryUsage,
  uptime: () => (now() - started) / 1000,
  cwd: () => workingDirectory(),
  chdir(directory: string): void {
    validateString(directory, "directory");
    changeDirectory(directory);
  },
  umask(mask?: number | string): number {
    const { parseMode } = require("../fs/arguments.ts") as typeof import("../fs/arguments.ts");
    return umask(mask === undefined ? undefined : parseMode(mask, "mask"));
  },
  getuid: () => credentials().uid,
  geteuid: () => credentials().euid,
  getgid: () => credentials().gid,
  getegid: () => credentials().egid,
  getgroups: () => credentials().groups,
  cpuUsage(since = { user: 0, system: 0 }): { user: number; system: number } {
    const { userCPUTime, systemCPUTime } = usage();
    return { user: userCPUTime - since.user, system: systemCPUTime - since.system };
  },
  resourceUsage(): Record<string, number> {
    const { resident: _, ...counts } = usage();
    return counts;
  },
  kill(target: number, signal: string | number = "SIGTERM"): true {
    return (require("../child/kill.ts") as typeof import("../child/kill.ts")).kill(process, target, signal);
  },
  abort: (): void => hooks.exit(134, "process.abort() was called"),
  emitWarning(warning: unknown, ...rest: unknown[]): void {
    loadWarnings().emitWarning(process, warning, ...rest);
  },
  getBuiltinModule(id: string): unknown {
    validateString(id, "id");
    const { isBuiltin } = require("../module/require-rare.ts") as typeof import("../module/require-rare.ts");
    return isBuiltin(id) ? publicValue(load("", id).name) : undefined;
  },
  loadEnvFile(path: PathLike = ".env"): void {
    const { readFileSync } = require("../fs/contents.ts") as typeof import("../fs/contents.ts");
    const { parseEnv } = require("../nodeutil/system.ts") as typeof import("../nodeutil/system.ts");
    for (const [name, value] of Object.entries(parseEnv(readFileSync(path, "utf8") as string))) env[name] ??= value;
  },
  openStdin: () => process.stdin.resume(),
  ref: callRef("ref"),
  unref: callRef("unref"),
  /** Stacks are always mapped. */
  setSourceMapsEnabled(): void {},
  binding: unsupported("binding"),
  dlopen: unsupported("dlopen (a native addon)"),
  setuid: unsupported("setuid"),
  setgid: unsupported("setgid"),
};

export type Process = EventEmitter &
  Lifecycle &
  typeof members & {
    stdin: ReturnType<typeof import("./stdio.ts").openInput>;
    stdout: ReturnType<typeof import("./stdio.ts").openOutput>;
    stderr: ReturnType<typeof import("./stdio.ts").openOutput>;
    noDeprecation?: boolean;
    throwDeprecation?: boolean;
    traceDeprecation?: boolean;
    traceProcessWarnings?: boolean;
  };

export const process: Process = Object.assign(new (class process extends EventEmitter {})(), members) as Process;
export default process;

function defineLazily(name: string, make: () => unknown): void {
  let value: unknown;
  Object.defineProperty(process, name, { enumerable: true, configurable: true, get: () => (value ??= make()) });
}

defineLazily("stdout", () => loadStdio().openOutput(1));
defineLazily("stderr", () => loadStdio().openOutput(2));
defineLazily("stdin", () => loadStdio().openInput());
Object.defineProperty(process, "mainModule", {
  configurable: true,
  get: () => (require("../module/require.ts") as typeof import("../module/require.ts")).mainModule(),
  set: (value) => Object.defineProperty(process, "mainModule", { value, writable: true }),
});
Object.defineProperty(process, Symbol.toStringTag, { value: "process", writable: true, configurable: true });
installLifecycle(process, testing);
if (channel) {
  const { attachToParent } = require("../child/channel.ts") as typeof import("../child/channel.ts");
  attachToParent(process, channel, serialization);
}

function isSignal(event: EventName): event is string {
  return typeof event === "string" && event.startsWith("SIG");
}

process.on("warning", (warning: Warning) => loadWarnings().printWarning(process, warning));
process.on("removeListener", (event: EventName) => {
  if (isSignal(event) && process.listenerCount(event) === 0) loadSignals().stopCatching(event);
});
process.on("newListener", (event: EventName) => {
  if (isSignal(event)) loadSignals().startCatching(process, event);
});
