// The many forms that Node accepts for paths, flags, modes, times and data.

import { asBuffer, Buffer, findCodec } from "../buffer/buffer.ts";
import {
  invalidArgType,
  invalidArgValue,
  type Signal,
  validateAbortSignal,
  validateInteger,
} from "../errors/errors.ts";
import { constants } from "./constants.ts";

export type PathLike = string | Uint8Array | { href: string; protocol: string };
export type Mode = number | string;
export type Time = number | string | Date;

export interface Options {
  encoding?: string | null | undefined;
  flag?: Mode | undefined;
  mode?: Mode | undefined;
  flush?: boolean | undefined;
  signal?: Signal | undefined;
}

export function toPath(path: unknown, name = "path"): string {
  const text = typeof path === "string" ? path : spell(path, name);
  if (!text.includes("\0")) return text;
  throw invalidArgValue(name, path, "must be a string, Uint8Array, or URL without null bytes");
}

function spell(path: unknown, name: string): string {
  if (path instanceof Uint8Array) return asBuffer(path).toString();
  const { fileURLToPath, isURL } = require("../nodeurl/file-url.ts") as typeof import("../nodeurl/file-url.ts");
  if (isURL(path)) return fileURLToPath(path);
  throw invalidArgType(name, ["string", "Buffer", "URL"], path);
}

export function toFd(fd: unknown): number {
  validateInteger(fd, "fd", 0, 2 ** 31 - 1);
  return fd;
}

/** A string stands for the encoding. */
export function toOptions<T extends Options>(options: T | string | null | undefined): Partial<T> {
  if (options == null || typeof options === "function") return {};
  if (typeof options !== "string" && typeof options !== "object") {
    throw invalidArgType("options", ["string", "Object"], options);
  }
  const named = (typeof options === "string" ? { encoding: options } : options) as Partial<T>;
  if (named.encoding && named.encoding !== "buffer" && !findCodec(named.encoding)) {
    throw invalidArgValue("encoding", named.encoding, "is invalid encoding");
  }
  validateAbortSignal(named.signal, "options.signal");
  return named;
}

export function parseFlags(flags: unknown): number {
  if (typeof flags === "number") return flags;
  if (flags == null || flags === "r") return constants.O_RDONLY;
  if (typeof flags !== "string" || !/^(r|rs|sr|w|wx|xw|a|ax|xa|as|sa)\+?$/.test(flags)) {
    throw invalidArgValue("flags", flags);
  }
  const { O_RDWR, O_WRONLY, O_CREAT, O_TRUNC, O_APPEND, O_EXCL, O_SYNC } = constants;
  const letters: Record<string, number> = { w: O_CREAT | O_TRUNC, a: O_CREAT | O_APPEND, x: O_EXCL, s: O_SYNC };
  let bits = flags.endsWith("+") ? O_RDWR : flags.includes("r") ? 0 : O_WRONLY;
  for (const letter of flags) bits |= letters[letter] ?? 0;
  return bits;
}

export function parseMode(mode: unknown, name = "mode"): number {
  if (typeof mode === "string" && !/^[0-7]+$/.test(mode)) {
    throw invalidArgValue(name, mode, "must be a 32-bit unsigned integer or an octal string");
  }
  const number = typeof mode === "string" ? Number.parseInt(mode, 8) : mode;
  validateInteger(number, name, 0, 2 ** 32 - 1);
  return number;
}

export function toSeconds(time: unknown, name = "time"): number {
  if (time instanceof Date) return time.getTime() / 1000;
  if (typeof time === "string" && time !== "" && Number.isFinite(+time)) return +time;
  if (Number.isFinite(time)) return (time as number) < 0 ? Date.now() / 1000 : (time as number);
  throw invalidArgType(name, ["Date", "Time in seconds"], time);
}

/** Ops take a string as UTF-8, so that one needs no buffer. */
export function toData(data: unknown, encoding?: string | null, name = "data"): string | Buffer {
  if (ArrayBuffer.isView(data)) return asBuffer(data);
  if (typeof data !== "string") throw invalidArgType(name, ["string", "Buffer", "TypedArray", "DataView"], data);
  return !encoding || encoding === "utf8" ? data : Buffer.from(data, encoding);
}

export function encodeName(name: string, encoding?: string | null): string | Buffer {
  if (!encoding || encoding === "utf8") return name;
  return encoding === "buffer" ? Buffer.from(name) : Buffer.from(name).toString(encoding);
}
