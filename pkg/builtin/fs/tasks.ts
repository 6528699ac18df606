// The async form of each operation, before it is given a callback or a promise.

import * as ops from "ops:fs";
import { type Options, type PathLike, toFd } from "./arguments.ts";
import { copyArguments, fileCalls, pathCalls, type RemoveOptions, removeArguments } from "./calls.ts";
import { openTask, readFileTask, type Target, writeFileTask } from "./contents.ts";
import type { CopyOptions } from "./copy.ts";

export const loadCopy = () => require("./copy.ts") as typeof import("./copy.ts");
export const loadDir = () => require("./dir.ts") as typeof import("./dir.ts");
export const loadGlob = () => require("./glob.ts") as typeof import("./glob.ts");
export const loadStreams = () => require("./streams.ts") as typeof import("./streams.ts");
export const loadWatch = () => require("./watch.ts") as typeof import("./watch.ts");

export const pathTasks = {
  ...pathCalls,
  open: openTask,
  readFile: readFileTask,
  writeFile: (target: Target, data: unknown, options?: Options | string) => writeFileTask(target, data, options),
  appendFile: (target: Target, data: unknown, options?: Options | string) => writeFileTask(target, data, options, "a"),
  rm: (path: PathLike, options?: RemoveOptions) =>
    (options?.recursive ? ops.removeAsync : ops.remove)(...removeArguments(path, options)),
  copyFile: (from: PathLike, to: PathLike, mode?: number) => ops.copyFileAsync(...copyArguments(from, to, mode)),
  cp: (from: PathLike, to: PathLike, options?: CopyOptions) => loadCopy().copy(from, to, options),
  opendir: (path: PathLike, options?: Options) => loadDir().openDir(path, options),
};

const flush = (fd: number) => ops.fsyncAsync(toFd(fd));

export const fileTasks = { ...fileCalls, fsync: flush, fdatasync: flush };
