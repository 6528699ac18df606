// Reading and writing. A function named `…Task` is the async form: it returns a promise only if it may have to wait.

import * as ops from "ops:fs";
import { adoptAscii, uninitializedMemory } from "natives";
import { Bytes, copyOf } from "../buffer/allocate.ts";
import { asBuffer, Buffer, findCodec } from "../buffer/buffer.ts";
import {
  abortError,
  invalidArgType,
  invalidArgValue,
  nodeError,
  validateBuffer,
  validateInteger,
} from "../errors/errors.ts";
import {
  type Mode,
  type Options,
  type PathLike,
  parseFlags,
  parseMode,
  toData,
  toFd,
  toOptions,
  toPath,
} from "./arguments.ts";
import { statFile } from "./stats.ts";

export type Target = PathLike | number;
type Position = number | bigint | null | undefined;
export type Eventually<T> = T | Promise<T>;

const chunkSize = 65536;
const maxFileSize = 2 ** 31 - 1;
let scratch: Buffer | undefined;

export function openSync(path: PathLike, flags?: Mode, mode?: Mode | null): number {
  return ops.open(toPath(path), parseFlags(flags), parseMode(mode ?? 0o666));
}

export function openTask(path: PathLike, flags?: Mode, mode?: Mode | null): Eventually<number> {
  if (!ops.pathMayBlock(toPath(path))) return openSync(path, flags, mode);
  return ops.openAsync(toPath(path), parseFlags(flags), parseMode(mode ?? 0o666));
}

function mayBlock(target: Target): boolean {
  return typeof target === "number" ? ops.mayBlock(toFd(target)) : ops.pathMayBlock(toPath(target));
}

/** Reads straight into the result when the file knows its size. */
function readRest(fd: number): Buffer {
  const { size } = statFile(fd);
  if (size > maxFileSize) {
    throw nodeError(RangeError, "ERR_FS_FILE_TOO_LARGE", `File size (${size}) is greater than 2 GiB`);
  }
  if (size === 0) return readUnsized(fd);
  const memory = uninitializedMemory(size) ?? new ArrayBuffer(size);
  const filled = ops.readFull(fd, memory);
  return new Bytes(memory, 0, filled);
}

function readUnsized(fd: number): Buffer {
  const chunks: Buffer[] = [];
  scratch ??= Buffer.allocUnsafeSlow(chunkSize);
  for (let count = ops.read(fd, scratch, -1); count > 0; count = ops.read(fd, scratch, -1)) {
    chunks.push(copyOf(scratch.subarray(0, count)));
  }
  return Buffer.concat(chunks);
}

function readAndClose(fd: number): Buffer {
  try {
    return readRest(fd);
  } finally {
    ops.close(fd);
  }
}

/** Uses `bytes` up. */
function decode(bytes: Buffer, encoding: string | null | undefined): string | Buffer {
  if (!encoding) return bytes;
  const isLargeText = bytes.length >= 2 * chunkSize && findCodec(encoding)?.name === "utf8";
  return (
    (isLargeText && bytes.length === bytes.buffer.byteLength && adoptAscii(bytes.buffer)) || bytes.toString(encoding)
  );
}

export function readFileSync(target: Target, options?: Options | string | null): string | Buffer {
  const { encoding, flag = "r" } = toOptions(options);
  if (typeof target === "number") return decode(readRest(toFd(target)), encoding);
  if (flag !== "r") return decode(readAndClose(openSync(target, flag)), encoding);
  scratch ??= Buffer.allocUnsafeSlow(chunkSize);
  const size = ops.readSmall(toPath(target), scratch);
  if (size < 0) return decode(readAndClose(-size), encoding);
  return encoding ? scratch.toString(encoding, 0, size) : copyOf(scratch.subarray(0, size));
}

async function withFile<T>(target: Target, flag: Mode, mode: Mode | undefined, use: (fd: number) => Promise<T>) {
  const fd = typeof target === "number" ? target : await openTask(target, flag, mode);
  try {
    return await use(fd);
  } finally {
    if (fd !== target) ops.close(fd);
  }
}

export function readFileTask(target: Target, options?: Options | string | null): Eventually<string | Buffer> {
  if (!mayBlock(target)) return readFileSync(target, options);
  const { encoding, flag = "r", signal } = toOptions(options);
  return withFile(target, flag, undefined, async (fd) => {
    const chunks: Uint8Array[] = [];
    do chunks.push((await ops.readAsync(fd, chunkSize, -1)) as Uint8Array);
    while (chunks[chunks.length - 1].length > 0 && !signal?.aborted);
    return decode(Buffer.concat(chunks), encoding);
  });
}

export function writeFileSync(target: Target, data: unknown, options?: Options | string | null, usualFlag = "w"): void {
  const { encoding, flag, mode, flush = false } = toOptions(options);
  const bytes = toData(data, encoding);
  if (typeof target !== "number") {
    ops.writeWhole(toPath(target), bytes, parseFlags(flag || usualFlag), parseMode(mode ?? 0o666), flush);
    return;
  }
  ops.write(toFd(target), bytes, -1);
  if (flush) ops.fsync(target);
}

export function writeFileTask(target: Target, data: unknown, options?: Options | string | null, usualFlag = "w") {
  if (!mayBlock(target)) return writeFileSync(target, data, options, usualFlag);
  return writeChunks(target, [toData(data, toOptions(options).encoding)], options, usualFlag);
}

export function writeChunks(
  target: Target,
  chunks: Iterable<unknown> | AsyncIterable<unknown>,
  options: Options | string | null | undefined,
  usualFlag: string,
): Promise<void> {
  const { encoding, flag, mode, flush, signal } = toOptions(options);
  return withFile(target, flag || usualFlag, mode, async (fd) => {
    for await (const chunk of chunks) {
      if (signal?.aborted) throw abortError(signal.reason);
      await send(fd, toData(chunk, encoding), -1);
    }
    if (flush) await ops.fsyncAsync(fd);
  });
}

function send(fd: number, data: string | Uint8Array, position: number): Eventually<number> {
  return (ops.mayBlock(toFd(fd)) ? ops.writeAsync : ops.write)(fd, data, position);
}

function toPosition(position: Position): number {
  const number = typeof position === "bigint" ? Number(position) : (position ?? -1);
  validateInteger(number, "position", -1);
  return number;
}

/** The part of `buffer` and the place in the file, given as (offset, length, position) or as one object. */
function toRange(buffer: unknown, rest: unknown[]): [Uint8Array, Position] {
  validateBuffer(buffer);
  const named = (typeof rest[0] === "object" && rest[0]) || { offset: rest[0], length: rest[1], position: rest[2] };
  const { offset, length, position } = named as { offset?: number; length?: number; position?: Position };
  const start = offset ?? 0;
  validateInteger(start, "offset", 0, buffer.byteLength);
  const count = length ?? buffer.byteLength - start;
  validateInteger(count, "length", 0, buffer.byteLength - start);
  return [new Uint8Array(buffer.buffer, buffer.byteOffset + start, count), position];
}

export function readSync(fd: number, buffer: ArrayBufferView, ...rest: unknown[]): number {
  const [into, position] = toRange(buffer, rest);
  if (buffer.byteLength === 0 && rest[1]) throw invalidArgValue("buffer", buffer, "is empty and cannot be written");
  return ops.read(toFd(fd), into, toPosition(position));
}

export function readTask(fd: number, ...rest: unknown[]): Eventually<{ bytesRead: number; buffer: ArrayBufferView }> {
  if (rest[0] != null && typeof rest[0] !== "object") validateBuffer(rest[0]);
  const named = ArrayBuffer.isView(rest[0]) ? undefined : ((rest[0] ?? {}) as { buffer?: ArrayBufferView });
  const buffer = (named ? (named.buffer ?? Buffer.alloc(16384)) : rest.shift()) as ArrayBufferView;
  if (!mayBlock(toFd(fd))) return { bytesRead: readSync(fd, buffer, ...rest), buffer };
  const [into, position] = toRange(buffer, rest);
  return ops.readAsync(fd, into.length, toPosition(position)).then((chunk) => {
    into.set(chunk as Uint8Array);
    return { bytesRead: (chunk as Uint8Array).length, buffer };
  });
}

/** Takes (string, position, encoding), or a buffer and its range. */
function toWrite(data: unknown, rest: unknown[]): [string | Uint8Array, number] {
  if (!ArrayBuffer.isView(data) && typeof data !== "string") toData(data, null, "buffer");
  const [bytes, position] = typeof data === "string" ? [toData(data, rest[1] as string), rest[0]] : toRange(data, rest);
  return [bytes, typeof position === "number" || typeof position === "bigint" ? toPosition(position) : -1];
}

export function writeSync(fd: number, data: unknown, ...rest: unknown[]): number {
  return ops.write(toFd(fd), ...toWrite(data, rest));
}

export function writeTask<T>(fd: number, buffer: T, ...rest: unknown[]) {
  return map(send(fd, ...toWrite(buffer, rest)), (bytesWritten) => ({ bytesWritten, buffer }));
}

function map<T, U>(value: Eventually<T>, convert: (value: T) => U): Eventually<U> {
  return value instanceof Promise ? value.then(convert) : convert(value);
}

function toBuffers(buffers: ArrayBufferView[]): Buffer[] {
  if (Array.isArray(buffers) && buffers.every(ArrayBuffer.isView)) return buffers.map(asBuffer);
  throw invalidArgType("buffers", "ArrayBufferView[]", buffers);
}

export function writevSync(fd: number, buffers: ArrayBufferView[], position?: Position): number {
  return writeSync(fd, Buffer.concat(toBuffers(buffers)), { position });
}

export function writevTask(fd: number, buffers: ArrayBufferView[], position?: Position) {
  const written = writeTask(fd, Buffer.concat(toBuffers(buffers)), { position });
  return map(written, ({ bytesWritten }) => ({ bytesWritten, buffers }));
}

/** One buffer as large as all, and the function that deals its first `count` bytes out to them. */
function gather(views: ArrayBufferView[]): [Buffer, (count: number) => number] {
  const buffers = toBuffers(views);
  const all = Buffer.alloc(buffers.reduce((sum, buffer) => sum + buffer.length, 0));
  const scatter = (count: number) => buffers.reduce((at, buffer) => at + all.copy(buffer, 0, at, count), 0);
  return [all, scatter];
}

export function readvSync(fd: number, buffers: ArrayBufferView[], position?: Position): number {
  const [all, scatter] = gather(buffers);
  return scatter(readSync(fd, all, { position }));
}

export function readvTask(fd: number, buffers: ArrayBufferView[], position?: Position) {
  const [all, scatter] = gather(buffers);
  return map(readTask(fd, all, { position }), ({ bytesRead }) => ({ bytesRead: scatter(bytesRead), buffers }));
}
