import { access } from "ops:fs";
import { afterTurn } from "../core/core.ts";
import { type AnyFunction, validateFunction } from "../errors/errors.ts";
import { type Options, type PathLike, toPath, toSeconds } from "./arguments.ts";
import { fileCalls, pathCalls } from "./calls.ts";
import { constants } from "./constants.ts";
import * as contents from "./contents.ts";
import { callingBack, promising } from "./deliver.ts";
import { Dirent, Stats } from "./stats.ts";
import { fileTasks, loadCopy, loadDir, loadGlob, loadStreams, loadWatch, pathTasks } from "./tasks.ts";

const promisified = Symbol.for("nodejs.util.promisify.custom");

/** A function whose file loads at the first call. */
function deferred(find: () => AnyFunction): AnyFunction {
  return (...args) => find()(...args);
}

function existsSync(path: PathLike): boolean {
  try {
    return access(toPath(path), constants.F_OK, true);
  } catch (error) {
    if (error instanceof TypeError) return false;
    throw error;
  }
}

function exists(path: PathLike, callback: (exists: boolean) => void): void {
  validateFunction(callback, "cb");
  const found = existsSync(path);
  afterTurn(() => callback(found));
}

const fs: Record<string, AnyFunction> = {
  existsSync,
  exists: Object.assign(exists, { [promisified]: promising(existsSync) }),
  openSync: contents.openSync,
  readFileSync: contents.readFileSync,
  readSync: contents.readSync,
  readvSync: contents.readvSync,
  writeSync: contents.writeSync,
  writevSync: contents.writevSync,
  writeFileSync: (target, data, options) => contents.writeFileSync(target, data, options),
  appendFileSync: (target, data, options) => contents.writeFileSync(target, data, options, "a"),
  mkdtempDisposableSync(prefix: PathLike, options?: Options) {
    const path = pathCalls.mkdtemp(prefix, options);
    const absolute = pathCalls.realpath(path);
    const remove = () => pathCalls.rm(absolute, { recursive: true, force: true });
    return { path, remove, [Symbol.dispose]: remove };
  },
  async openAsBlob(path: PathLike, options?: object) {
    const { Blob } = require("../blob/blob.ts") as typeof import("../blob/blob.ts");
    return new Blob([await contents.readFileTask(path)], options);
  },
  cpSync: deferred(() => loadCopy().copySync),
  opendirSync: deferred(() => loadDir().openDir),
  globSync: deferred(() => loadGlob().glob),
  glob: callingBack(deferred(() => loadGlob().glob)),
  watch: deferred(() => loadWatch().watch),
  watchFile: deferred(() => loadWatch().watchFile),
  unwatchFile: deferred(() => loadWatch().unwatchFile),
  createReadStream: (path, options) => new (loadStreams().ReadStream)(path, options),
  createWriteStream: (path, options) => new (loadStreams().WriteStream)(path, options),
  _toUnixTimestamp: toSeconds,
};

for (const [name, call] of Object.entries({ ...pathCalls, ...fileCalls })) fs[`${name}Sync`] = call;
for (const [name, task] of Object.entries({ ...pathTasks, ...fileTasks })) fs[name] = callingBack(task);

const { readTask: read, readvTask: readv, writeTask: write, writevTask: writev } = contents;
for (const [name, task] of Object.entries<AnyFunction>({ read, readv, write, writev })) {
  fs[name] = Object.assign(callingBack(task, true), { [promisified]: promising(task) });
}

const { close, realpath, realpathSync } = fs;
fs.close = (fd: number, callback: AnyFunction = rethrow) => close(fd, callback);
Object.assign(realpath, { native: realpath });
Object.assign(realpathSync, { native: realpathSync });

function rethrow(error: Error | null): void {
  if (error) throw error;
}

/** Accessors, as in Node: packages that copy or patch the module expect to be able to assign them. */
const lazy = {
  promises: () => (require("./node-fs-promises.ts") as typeof import("./node-fs-promises.ts")).default,
  Dir: () => loadDir().Dir,
  ReadStream: () => loadStreams().ReadStream,
  WriteStream: () => loadStreams().WriteStream,
  FileReadStream: () => loadStreams().ReadStream,
  FileWriteStream: () => loadStreams().WriteStream,
};
for (const [name, load] of Object.entries(lazy)) {
  let value: unknown;
  const set = (replacement: unknown) => {
    value = replacement;
  };
  Object.defineProperty(fs, name, { enumerable: true, configurable: true, get: () => (value ??= load()), set });
}

export default Object.assign(fs, { constants, Stats, Dirent });
