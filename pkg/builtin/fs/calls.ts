// The operations of node:fs that are one op each, in their sync form. The other two forms are derived from these.

import * as ops from "ops:fs";
import { invalidArgValue, validateBoolean, validateInteger, validateObject } from "../errors/errors.ts";
import {
  encodeName,
  type Mode,
  type Options,
  type PathLike,
  parseMode,
  type Time,
  toFd,
  toOptions,
  toPath,
  toSeconds,
} from "./arguments.ts";
import { constants } from "./constants.ts";
import { openSync } from "./contents.ts";
import { type Dirent, listFolder, type StatOptions, statFile, statPath } from "./stats.ts";

type NameOptions = Options | string | null | undefined;
export type ListOptions = Options & { withFileTypes?: boolean; recursive?: boolean };
export type RemoveOptions = Partial<ops.RemovalIn>;

function toId(id: unknown, name: string): number {
  validateInteger(id, name, -1, 2 ** 32 - 1);
  return id;
}

function toLength(length: unknown = 0): number {
  validateInteger(length, "len");
  return Math.max(length, 0);
}

function toBits(mode: unknown): number {
  const bits = mode ?? 0;
  validateInteger(bits, "mode", 0, 7);
  return bits;
}

function below(folder: string, name: string): string {
  return folder.endsWith("/") ? folder + name : `${folder}/${name}`;
}

/** Lists breadth first, without following links. */
function listTree(root: string): Dirent[] {
  const entries = listFolder(root);
  for (const entry of entries) {
    if (!entry.isDirectory()) continue;
    for (const inner of listFolder(below(entry.parentPath, entry.name))) entries.push(inner);
  }
  return entries;
}

export function copyArguments(from: PathLike, to: PathLike, mode?: number): [string, string, boolean] {
  return [toPath(from, "src"), toPath(to, "dest"), (toBits(mode) & constants.COPYFILE_EXCL) !== 0];
}

export function removeArguments(path: PathLike, options: RemoveOptions = {}): [string, ops.RemovalIn] {
  validateObject(options, "options");
  const { recursive = false, force = false, maxRetries = 0, retryDelay = 100 } = options;
  validateBoolean(recursive, "options.recursive");
  validateBoolean(force, "options.force");
  return [toPath(path), { recursive, force, maxRetries, retryDelay }];
}

export const pathCalls = {
  access: (path: PathLike, mode?: number): void => void ops.access(toPath(path), toBits(mode), false),
  stat: (path: PathLike, options?: StatOptions) => statPath(toPath(path), true, options),
  lstat: (path: PathLike, options?: StatOptions) => statPath(toPath(path), false, options),
  statfs(path: PathLike, options?: StatOptions): object {
    const fields = ops.statfs(toPath(path));
    return options?.bigint ? Object.fromEntries(Object.entries(fields).map(([key, n]) => [key, BigInt(n)])) : fields;
  },
  readdir(path: PathLike, options?: ListOptions | string | null): unknown[] {
    const { encoding, withFileTypes, recursive } = toOptions(options);
    const root = toPath(path);
    const entries = recursive ? listTree(root) : listFolder(root);
    if (withFileTypes) return entries.map((entry) => Object.assign(entry, { name: encodeName(entry.name, encoding) }));
    const start = below(root, "").length;
    return entries.map(({ parentPath, name }) =>
      encodeName(recursive ? below(parentPath, name).slice(start) : name, encoding),
    );
  },
  readlink: (path: PathLike, options?: NameOptions) =>
    encodeName(ops.readlink(toPath(path)), toOptions(options).encoding),
  realpath: (path: PathLike, options?: NameOptions) =>
    encodeName(ops.realpath(toPath(path) || "."), toOptions(options).encoding),
  mkdir(path: PathLike, options?: Mode | { recursive?: boolean; mode?: Mode } | null): string | undefined {
    const { recursive = false, mode = 0o777 } = typeof options === "object" ? (options ?? {}) : { mode: options };
    validateBoolean(recursive, "options.recursive");
    if (!recursive) return void ops.mkdir(toPath(path), parseMode(mode));
    return ops.mkdirs(toPath(path), parseMode(mode)) || undefined;
  },
  mkdtemp: (prefix: PathLike, options?: NameOptions) =>
    encodeName(ops.makeTemp(toPath(prefix, "prefix"), "", false), toOptions(options).encoding),
  rmdir(path: PathLike, options?: RemoveOptions): void {
    if (options?.recursive !== undefined) {
      throw invalidArgValue("options.recursive", options.recursive, "is no longer supported");
    }
    ops.rmdir(toPath(path));
  },
  rm: (path: PathLike, options?: RemoveOptions) => ops.remove(...removeArguments(path, options)),
  unlink: (path: PathLike) => ops.unlink(toPath(path)),
  rename: (from: PathLike, to: PathLike) => ops.rename(toPath(from, "oldPath"), toPath(to, "newPath")),
  link: (from: PathLike, to: PathLike) => ops.link(toPath(from, "existingPath"), toPath(to, "newPath")),
  symlink: (target: PathLike, path: PathLike) => ops.symlink(toPath(target, "target"), toPath(path)),
  copyFile: (from: PathLike, to: PathLike, mode?: number) => ops.copyFile(...copyArguments(from, to, mode)),
  chmod: (path: PathLike, mode: Mode) => ops.chmod(toPath(path), parseMode(mode)),
  chown: (path: PathLike, uid: number, gid: number) =>
    ops.chown(toPath(path), toId(uid, "uid"), toId(gid, "gid"), true),
  lchown: (path: PathLike, uid: number, gid: number) =>
    ops.chown(toPath(path), toId(uid, "uid"), toId(gid, "gid"), false),
  utimes: (path: PathLike, atime: Time, mtime: Time) =>
    ops.utimes(toPath(path), toSeconds(atime), toSeconds(mtime), true),
  lutimes: (path: PathLike, atime: Time, mtime: Time) =>
    ops.utimes(toPath(path), toSeconds(atime), toSeconds(mtime), false),
  truncate(path: PathLike, length?: number): void {
    const size = toLength(length);
    const fd = openSync(path, constants.O_WRONLY);
    try {
      ops.ftruncate(fd, size);
    } finally {
      ops.close(fd);
    }
  },
};

export const fileCalls = {
  close: (fd: number) => ops.close(toFd(fd)),
  fstat: (fd: number, options?: StatOptions) => statFile(toFd(fd), options),
  fsync: (fd: number) => ops.fsync(toFd(fd)),
  fdatasync: (fd: number) => ops.fsync(toFd(fd)),
  ftruncate: (fd: number, length?: number) => ops.ftruncate(toFd(fd), toLength(length)),
  fchmod: (fd: number, mode: Mode) => ops.fchmod(toFd(fd), parseMode(mode)),
  fchown: (fd: number, uid: number, gid: number) => ops.fchown(toFd(fd), toId(uid, "uid"), toId(gid, "gid")),
  futimes: (fd: number, atime: Time, mtime: Time) =>
    ops.futimes(toFd(fd), toSeconds(atime, "atime"), toSeconds(mtime, "mtime")),
};
