// Copying a tree. One walk serves both forms: it yields whatever the async form must await.

import * as ops from "ops:fs";
import { nodeError, validateFunction, validateObject } from "../errors/errors.ts";
import * as path from "../path/posix.ts";
import { type PathLike, toPath } from "./arguments.ts";
import { constants } from "./constants.ts";
import { listFolder, type Stats, statPath } from "./stats.ts";

export interface CopyOptions {
  dereference?: boolean;
  errorOnExist?: boolean;
  filter?: (from: string, to: string) => boolean | Promise<boolean>;
  force?: boolean;
  mode?: number;
  preserveTimestamps?: boolean;
  recursive?: boolean;
  verbatimSymlinks?: boolean;
}

type Walk = Generator<unknown, void, unknown>;
type Job = CopyOptions & { copyFile: typeof ops.copyFile | typeof ops.copyFileAsync };

function refuse(code: string, message: string, to: string): Error {
  return Object.assign(nodeError(Error, code, message), { syscall: "cp", path: to });
}

function checkKinds(from: string, source: Stats, to: string, existing: Stats | undefined, job: Job): void {
  if (existing?.ino === source.ino && existing.dev === source.dev) {
    throw refuse("ERR_FS_CP_EINVAL", `src and dest cannot be the same ${to}`, to);
  }
  if (source.isFIFO()) throw refuse("ERR_FS_CP_FIFO_PIPE", `Cannot copy a FIFO pipe: ${to}`, to);
  if (source.isSocket()) throw refuse("ERR_FS_CP_SOCKET", `Cannot copy a socket file: ${to}`, to);
  if (!source.isDirectory()) {
    if (!existing?.isDirectory()) return;
    throw refuse("ERR_FS_CP_NON_DIR_TO_DIR", `Cannot overwrite directory ${to} with non-directory ${from}`, to);
  }
  if (existing && !existing.isDirectory()) {
    throw refuse("ERR_FS_CP_DIR_TO_NON_DIR", `Cannot overwrite non-directory ${to} with directory ${from}`, to);
  }
  if (path.resolve(to).startsWith(path.join(path.resolve(from), "/"))) {
    throw refuse("ERR_FS_CP_EINVAL", `Cannot copy ${from} to a subdirectory of self ${to}`, to);
  }
  if (!job.recursive) {
    throw refuse("ERR_FS_EISDIR", `Recursive option not enabled, cannot copy a directory: ${from}`, from);
  }
}

/** `made` holds the folders that this copy has filled, which a link may have put inside the source. */
function* copyEntry(from: string, to: string, job: Job, made: Set<string>): Walk {
  if (job.filter && !(yield job.filter(from, to))) return;
  const follow = job.dereference === true;
  const source = statPath(from, follow) as Stats;
  const statTarget = () => statPath(to, follow, { throwIfNoEntry: false }, ops.statDestination);
  const existing = statTarget();
  checkKinds(from, source, to, existing, job);
  if (made.has(`${source.dev}:${source.ino}`)) {
    throw refuse("ERR_FS_CP_EINVAL", `Cannot copy ${from} to a subdirectory of self ${to}`, to);
  }
  if (!existing && made.size === 0) makeParent(to);
  if (source.isDirectory()) {
    if (!existing) ops.mkdir(to, 0o700);
    const { dev, ino } = statTarget() as Stats;
    made.add(`${dev}:${ino}`);
    for (const { name } of listFolder(from)) yield* copyEntry(path.join(from, name), path.join(to, name), job, made);
    if (!existing) ops.chmod(to, source.mode);
  } else if (existing && job.force === false) {
    if (job.errorOnExist) throw refuse("ERR_FS_CP_EEXIST", `Target already exists: ${to}`, to);
  } else {
    if (existing) ops.unlink(to);
    yield* copyLeaf(from, source, to, job);
  }
}

/** The grant may cover the destination alone. If its parent is in fact missing, the copy itself says so. */
function makeParent(to: string): void {
  try {
    ops.mkdirs(path.dirname(to), 0o777);
  } catch (error) {
    if ((error as Error).name !== "PermissionDenied") throw error;
  }
}

function* copyLeaf(from: string, source: Stats, to: string, job: Job): Walk {
  if (source.isSymbolicLink()) {
    const target = ops.readlink(from);
    ops.symlink(job.verbatimSymlinks ? target : path.resolve(path.dirname(from), target), to);
    return;
  }
  yield job.copyFile(from, to, ((job.mode ?? 0) & constants.COPYFILE_EXCL) !== 0);
  if (job.preserveTimestamps) ops.utimes(to, source.atimeMs / 1000, source.mtimeMs / 1000, true);
}

function start(from: PathLike, to: PathLike, options: CopyOptions, copyFile: Job["copyFile"]): Walk {
  validateObject(options, "options");
  if (options.filter !== undefined) validateFunction(options.filter, "options.filter");
  return copyEntry(toPath(from, "src"), toPath(to, "dest"), { ...options, copyFile }, new Set());
}

export function copySync(from: PathLike, to: PathLike, options: CopyOptions = {}): void {
  const walk = start(from, to, options, ops.copyFile);
  for (let step = walk.next(); !step.done; step = walk.next(step.value)) {
    if (step.value instanceof Promise) {
      throw nodeError(TypeError, "ERR_INVALID_RETURN_VALUE", 'The "filter" of cpSync must not return a promise');
    }
  }
}

export async function copy(from: PathLike, to: PathLike, options: CopyOptions = {}): Promise<void> {
  const walk = start(from, to, options, ops.copyFileAsync);
  for (let step = walk.next(); !step.done;) step = walk.next(await step.value);
}
