import * as ops from "ops:fs";
import { constants } from "./constants.ts";

/** The number of fields in `status` of stat.go. */
const fieldCount = 18;
const scratch = new ArrayBuffer(2 * 8 * fieldCount);
const floats = new Float64Array(scratch, 0, fieldCount);
const bytes = new Uint8Array(scratch);

/** What Stats and Dirent share. */
abstract class Typed {
  protected abstract format(): number;

  isFile(): boolean {
    return this.format() === constants.S_IFREG;
  }
  isDirectory(): boolean {
    return this.format() === constants.S_IFDIR;
  }
  isSymbolicLink(): boolean {
    return this.format() === constants.S_IFLNK;
  }
  isFIFO(): boolean {
    return this.format() === constants.S_IFIFO;
  }
  isSocket(): boolean {
    return this.format() === constants.S_IFSOCK;
  }
  isCharacterDevice(): boolean {
    return this.format() === constants.S_IFCHR;
  }
  isBlockDevice(): boolean {
    return this.format() === constants.S_IFBLK;
  }
}

class StatsBase<N extends number | bigint> extends Typed {
  declare dev: N;
  declare mode: N;
  declare nlink: N;
  declare uid: N;
  declare gid: N;
  declare rdev: N;
  declare blksize: N;
  declare ino: N;
  declare size: N;
  declare blocks: N;
  declare atimeMs: N;
  declare mtimeMs: N;
  declare ctimeMs: N;
  declare birthtimeMs: N;
  declare atime: Date;
  declare mtime: Date;
  declare ctime: Date;
  declare birthtime: Date;

  constructor(fields: ArrayLike<N>) {
    super();
    this.dev = fields[0];
    this.mode = fields[1];
    this.nlink = fields[2];
    this.uid = fields[3];
    this.gid = fields[4];
    this.rdev = fields[5];
    this.blksize = fields[6];
    this.ino = fields[7];
    this.size = fields[8];
    this.blocks = fields[9];
  }

  protected format(): number {
    return Number(this.mode) & constants.S_IFMT;
  }
}

const times = ["atime", "mtime", "ctime", "birthtime"] as const;

// Dates are made when they are first read.
for (const name of times) {
  const keep = (stats: object, value: unknown) =>
    Object.defineProperty(stats, name, { value, writable: true, enumerable: true, configurable: true });
  Object.defineProperty(StatsBase.prototype, name, {
    enumerable: true,
    configurable: true,
    get(this: Stats) {
      const date = new Date(Math.round(Number(this[`${name}Ms`])));
      if (Object.isExtensible(this)) keep(this, date);
      return date;
    },
    set(this: Stats, value: unknown) {
      keep(this, value);
    },
  });
}

export class Stats extends StatsBase<number> {
  constructor(fields: ArrayLike<number> = new Float64Array(fieldCount)) {
    super(fields);
    this.atimeMs = fields[10] * 1e3 + fields[11] / 1e6;
    this.mtimeMs = fields[12] * 1e3 + fields[13] / 1e6;
    this.ctimeMs = fields[14] * 1e3 + fields[15] / 1e6;
    this.birthtimeMs = fields[16] * 1e3 + fields[17] / 1e6;
  }
}

class BigIntStats extends StatsBase<bigint> {
  constructor(fields: BigInt64Array) {
    super(fields);
    const nanoseconds = times.map((_, i) => fields[10 + 2 * i] * 1_000_000_000n + fields[11 + 2 * i]);
    for (const [i, name] of times.entries()) this[`${name}Ms`] = nanoseconds[i] / 1_000_000n;
    for (const [i, name] of times.entries()) Reflect.set(this, `${name}Ns`, nanoseconds[i]);
  }
}

export interface StatOptions {
  bigint?: boolean | undefined;
  throwIfNoEntry?: boolean | undefined;
}

/** Typed as the usual result, since only guests ask for bigints. */
function latest(options?: StatOptions): Stats {
  if (!options?.bigint) return new Stats(floats);
  return new BigIntStats(new BigInt64Array(scratch, 8 * fieldCount)) as unknown as Stats;
}

export function statPath(path: string, follow: boolean, options?: StatOptions, op = ops.stat): Stats | undefined {
  return op(path, follow, options?.throwIfNoEntry === false, bytes) ? latest(options) : undefined;
}

export function statFile(fd: number, options?: StatOptions): Stats {
  ops.fstat(fd, bytes);
  return latest(options);
}

const { S_IFREG, S_IFDIR, S_IFLNK, S_IFIFO, S_IFSOCK, S_IFCHR, S_IFBLK } = constants;
/** Indexed by the UV_DIRENT constants. */
const formats = [0, S_IFREG, S_IFDIR, S_IFLNK, S_IFIFO, S_IFSOCK, S_IFCHR, S_IFBLK];
const type = Symbol("type");

export class Dirent extends Typed {
  name: string;
  parentPath: string;
  declare [type]: number;

  constructor(name: string, kind: number, parentPath: string) {
    super();
    this.name = name;
    this.parentPath = parentPath;
    this[type] = kind;
  }

  protected format(): number {
    return formats[this[type]];
  }
}

export function direntOf(name: string, stats: Stats, parentPath: string): Dirent {
  return new Dirent(name, formats.indexOf(stats.mode & constants.S_IFMT), parentPath);
}

export function listFolder(path: string): Dirent[] {
  const entries = ops.readdir(path).split("/");
  entries.pop();
  return entries.map((entry) => new Dirent(entry.slice(1), entry.charCodeAt(0) - 48, path));
}
