// avril:fs. Relative paths start at the file's own working directory.

import * as ops from "ops:fs";
import { validateString } from "../errors/errors.ts";
import { toPath } from "./arguments.ts";
import { readFileTask, writeFileTask } from "./contents.ts";
import { later } from "./deliver.ts";
import { listFolder, type Stats, statPath } from "./stats.ts";

/** A path, or a `file:` URL. */
export type Path = string | { href: string; protocol: string };

/** One entry of a folder. A symlink is neither a file nor a folder. */
export interface DirEntry {
  name: string;
  isFile: boolean;
  isDirectory: boolean;
  isSymlink: boolean;
}

export interface FileInfo {
  isFile: boolean;
  isDirectory: boolean;
  isSymlink: boolean;
  /** In bytes. */
  size: number;
  /** The permission bits, such as 0o644. */
  mode: number;
  mtime: Date;
  atime: Date;
  birthtime: Date;
}

export interface WriteOptions {
  /** Adds to the end of the file, where the default replaces it. */
  append?: boolean | undefined;
  /** Fails with EEXIST if the file exists. */
  createNew?: boolean | undefined;
  /** The permission bits of a new file, before the umask. */
  mode?: number | undefined;
}

export interface TempOptions {
  /** The default is TMPDIR, or /tmp. */
  dir?: Path | undefined;
  prefix?: string | undefined;
  suffix?: string | undefined;
}

/** The result owns its whole `buffer`. */
export async function readFile(path: Path): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = (await later(() => readFileTask(toPath(path)))) as Uint8Array<ArrayBuffer>;
  return bytes.length === bytes.buffer.byteLength ? new Uint8Array(bytes.buffer) : new Uint8Array(bytes);
}

/** Reads UTF-8. */
export function readTextFile(path: Path): Promise<string> {
  return later(() => readFileTask(toPath(path), "utf8")) as Promise<string>;
}

/** Creates or overwrites a file. */
export function writeFile(
  path: Path,
  data: ArrayBufferView | ArrayBuffer | string,
  options: WriteOptions = {},
): Promise<void> {
  const flag = (options.append ? "a" : "w") + (options.createNew ? "x" : "");
  const bytes = data instanceof ArrayBuffer ? new Uint8Array(data) : data;
  return later(() => writeFileTask(toPath(path), bytes, { flag, mode: options.mode }));
}

/** Creates or overwrites a file, as UTF-8. */
export async function writeTextFile(path: Path, text: string, options?: WriteOptions): Promise<void> {
  validateString(text, "text");
  await writeFile(path, text, options);
}

/** False also when a parent is missing, or a symlink leads nowhere. */
export function exists(path: Path): Promise<boolean> {
  return later(() => statPath(toPath(path), true, { throwIfNoEntry: false }) !== undefined);
}

function kindOf(entry: Pick<Stats, "isFile" | "isDirectory" | "isSymbolicLink">) {
  return { isFile: entry.isFile(), isDirectory: entry.isDirectory(), isSymlink: entry.isSymbolicLink() };
}

function describe(path: Path, follow: boolean): FileInfo {
  const stats = statPath(toPath(path), follow) as Stats;
  const { size, mtime, atime, birthtime } = stats;
  return { ...kindOf(stats), size, mode: stats.mode & 0o7777, mtime, atime, birthtime };
}

/** Follows symlinks, and rejects when the path is missing. */
export function stat(path: Path): Promise<FileInfo> {
  return later(() => describe(path, true));
}

/** Describes a symlink itself. */
export function lstat(path: Path): Promise<FileInfo> {
  return later(() => describe(path, false));
}

/** Yields a folder's entries, sorted by name. */
export async function* readDir(path: Path): AsyncIterableIterator<DirEntry> {
  for (const entry of await later(() => listFolder(toPath(path)))) yield { name: entry.name, ...kindOf(entry) };
}

/** Makes one folder, and rejects if it exists. */
export function mkdir(path: Path): Promise<void> {
  return later(() => ops.mkdir(toPath(path), 0o777));
}

/** Makes a folder and its parents. Those that exist are left alone. */
export function mkdirs(path: Path): Promise<void> {
  return later(() => void ops.mkdirs(toPath(path), 0o777));
}

function makeTemp({ dir = ops.tempRoot(), prefix = "", suffix = "" }: TempOptions, isFile: boolean): string {
  return ops.makeTemp(`${toPath(dir, "dir").replace(/\/$/, "")}/${prefix}`, suffix, isFile);
}

/** Makes a new folder and resolves to its path. Removing it is the caller's job. */
export function makeTempDir(options: TempOptions = {}): Promise<string> {
  return later(() => makeTemp(options, false));
}

/** Makes a new, empty file and resolves to its path. Removing it is the caller's job. */
export function makeTempFile(options: TempOptions = {}): Promise<string> {
  return later(() => makeTemp(options, true));
}

export function rename(from: Path, to: Path): Promise<void> {
  return later(() => ops.rename(toPath(from, "from"), toPath(to, "to")));
}

/** Removes a file, a symlink or an empty folder; with `recursive`, any folder. With `force`, the path may be missing. */
export function remove(path: Path, options: { recursive?: boolean; force?: boolean } = {}): Promise<void> {
  const { recursive = false, force = false } = options;
  return later(() => {
    const name = toPath(path);
    if (recursive) return ops.removeAsync(name, { recursive, force });
    const isFolder = statPath(name, false, { throwIfNoEntry: false }, ops.statDestination)?.isDirectory();
    return isFolder ? ops.rmdir(name) : ops.remove(name, { recursive, force });
  });
}

/** Copies one file with its permission bits, over `to` if that exists. */
export async function copyFile(from: Path, to: Path): Promise<void> {
  await ops.copyFileAsync(toPath(from, "from"), toPath(to, "to"), false);
}

/** Copies a file or a whole folder. Symlinks are copied as they are. */
export function copy(from: Path, to: Path): Promise<void> {
  const tree = require("./copy.ts") as typeof import("./copy.ts");
  return later(() => tree.copy(from, to, { recursive: true, verbatimSymlinks: true }));
}

/** Makes `path` a symlink to `target`. */
export function symlink(target: Path, path: Path): Promise<void> {
  return later(() => ops.symlink(toPath(target, "target"), toPath(path)));
}

/** Makes `path` a hard link to `existing`. */
export function link(existing: Path, path: Path): Promise<void> {
  return later(() => ops.link(toPath(existing, "existing"), toPath(path)));
}

export function readLink(path: Path): Promise<string> {
  return later(() => ops.readlink(toPath(path)));
}

/** Resolves to the absolute path, free of symlinks. */
export function realPath(path: Path): Promise<string> {
  return later(() => ops.realpath(toPath(path)));
}

export function chmod(path: Path, mode: number): Promise<void> {
  return later(() => ops.chmod(toPath(path), mode));
}
