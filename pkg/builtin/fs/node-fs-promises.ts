import type { AnyFunction } from "../errors/errors.ts";
import type { Mode, Options, PathLike } from "./arguments.ts";
import { pathCalls } from "./calls.ts";
import { constants } from "./constants.ts";
import { type Target, writeChunks, writeFileTask } from "./contents.ts";
import { promising } from "./deliver.ts";
import type { FileHandle } from "./file-handle.ts";
import type { GlobOptions } from "./glob.ts";
import { loadGlob, loadWatch, pathTasks } from "./tasks.ts";

const loadHandle = () => require("./file-handle.ts") as typeof import("./file-handle.ts");

function toTarget(target: PathLike | FileHandle): Target {
  const isHandle = typeof target === "object" && target !== null && "fd" in target;
  return isHandle ? loadHandle().descriptorOf(target) : target;
}

/** Only this form takes a stream or another source of chunks. */
function writing(flag: string): AnyFunction {
  return promising((target: PathLike | FileHandle, data: unknown, options?: Options | string) => {
    const isObject = typeof data === "object" && data !== null && !ArrayBuffer.isView(data);
    const isSource = isObject && (Symbol.iterator in data || Symbol.asyncIterator in data);
    return (isSource ? writeChunks : writeFileTask)(toTarget(target), data as Iterable<unknown>, options, flag);
  });
}

const promises: Record<string, AnyFunction> = {};
for (const [name, task] of Object.entries<AnyFunction>(pathTasks)) promises[name] = promising(task);
const { open, mkdtemp, rm } = promises;

export default Object.assign(promises, {
  constants,
  readFile: promising((target: PathLike | FileHandle, options?: Options | string) =>
    pathTasks.readFile(toTarget(target), options),
  ),
  writeFile: writing("w"),
  appendFile: writing("a"),
  open: async (path: PathLike, flags?: Mode, mode?: Mode) =>
    new (loadHandle().FileHandle)(await open(path, flags, mode)),
  async mkdtempDisposable(prefix: PathLike, options?: Options) {
    const path = await mkdtemp(prefix, options);
    const absolute = pathCalls.realpath(path);
    const remove = () => rm(absolute, { recursive: true, force: true });
    return { path, remove, [Symbol.asyncDispose]: remove };
  },
  async *glob(pattern: string | string[], options?: GlobOptions) {
    yield* await promising(loadGlob().glob)(pattern, options);
  },
  watch: (path: PathLike, options?: Options | string) => loadWatch().changes(path, options),
});
