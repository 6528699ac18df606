// File streams. They call through the public module, or `options.fs`, so that a patched `fs.open` or `fs.read` is heard.

import { Buffer } from "../buffer/buffer.ts";
import { nextTick } from "../core/core.ts";
import { type AnyFunction, invalidArgType, outOfRange, validateInteger } from "../errors/errors.ts";
import { type Callback, finished, Readable, Writable } from "../stream/node-stream.ts";
import { type Mode, type Options, type PathLike, toFd, toOptions, toPath } from "./arguments.ts";
import type { FileHandle } from "./file-handle.ts";
import fs from "./node-fs.ts";

export interface StreamOptions extends Options {
  fd?: number | FileHandle | null;
  flags?: Mode;
  start?: number;
  end?: number;
  autoClose?: boolean;
  fs?: Record<string, AnyFunction>;
}

const calls = Symbol("fs");
/** While a read or write is in flight, what must follow it. */
const afterIO = Symbol("afterIO");

interface FileState {
  path?: PathLike;
  fd: number | null;
  flags?: Mode;
  mode?: Mode;
  start: number | undefined;
  pos: number | undefined;
  flush?: boolean | undefined;
  open: AnyFunction;
  close(callback?: Callback): void;
  [calls]: Record<string, AnyFunction>;
  [afterIO]: (() => void) | undefined;
}
type ReadStream = Readable & FileState & { end: number; bytesRead: number };
type WriteStream = Writable & FileState & { bytesWritten: number };
type FileStream = ReadStream | WriteStream;
type Constructor<T> = { new (path: PathLike | undefined, options?: StreamOptions | string): T; prototype: T };

function setUp(stream: FileStream, path: PathLike | undefined, options: StreamOptions, usualFlags: string): object {
  const { fd, start } = options;
  stream[calls] = options.fs ?? fs;
  if (fd == null) {
    const checked = toPath(path);
    Object.assign(stream, { fd: null, path: path instanceof Uint8Array ? path : checked });
    Object.assign(stream, { flags: options.flags ?? usualFlags, mode: options.mode ?? 0o666 });
  } else if (typeof fd === "number") {
    stream.fd = toFd(fd);
  } else if (typeof fd.fd === "number") {
    stream.fd = fd.fd;
    stream[calls] = {
      ...(fs as Record<string, AnyFunction>),
      close: (_: number, done: Callback) => fd.close().then(() => done(), done),
    };
    fd.on("close", () => stream.close());
  } else {
    throw invalidArgType("options.fd", ["number", "FileHandle"], fd);
  }
  if (start !== undefined) validateInteger(start, "start", 0);
  stream.start = stream.pos = start;
  return { ...options, autoDestroy: options.autoClose ?? true };
}

function open(): void {}

function construct(this: FileStream, done: Callback): void {
  if (this.fd !== null) {
    done();
  } else if (this.open === open) {
    this[calls].open(this.path, this.flags, this.mode, (error: Error | null, fd: number) => {
      if (!error) this.fd = fd;
      done(error);
      if (error) return;
      this.emit("open", fd);
      this.emit("ready");
    });
  } else {
    // graceful-fs opens the file itself, and then either emits "open" or destroys the stream and emits the error.
    const { emit } = this;
    this.emit = (event, ...args) => {
      if (event === "open" || event === "error") this.emit = emit;
      if (event === "open" || event === "error") done(event === "error" ? (args[0] as Error) : null);
      return event === "error" || emit.call(this, event, ...args);
    };
    this.open();
  }
}

function destroy(this: FileStream, error: Error | null, done: Callback): void {
  const { fd } = this;
  if (fd === null) return void done(error);
  const close = (cause: Error | null) => this[calls].close(fd, (failure?: Error) => done(cause ?? failure));
  const finish = () => {
    this.fd = null;
    if (this.flush) this[calls].fsync(fd, (failure: Error | null) => close(error ?? failure));
    else close(error);
  };
  if (this[afterIO]) this[afterIO] = finish;
  else finish();
}

/** Wraps the callback of a read or write, and holds back the closing of the file until it is called. */
function duringIO(stream: FileStream, callback: (error: Error | null, count: number) => void): AnyFunction {
  stream[afterIO] = () => {};
  return (error: Error | null, count: number) => {
    const after = stream[afterIO];
    stream[afterIO] = undefined;
    after?.();
    if (!error && stream.pos !== undefined) stream.pos += count;
    callback(error, count);
  };
}

/** The constructors are plain functions, because packages call them on objects of their own. */
function inherit<T>(Stream: AnyFunction, Base: AnyFunction, state: string, methods: object): Constructor<T> {
  // The bundler numbers a function whose name is taken.
  Object.defineProperty(Stream, "name", { value: Stream.name.replace(/\d$/, "") });
  Object.setPrototypeOf(Stream, Base);
  Object.setPrototypeOf(Stream.prototype, Base.prototype);
  Object.assign(Stream.prototype, { open, _construct: construct, _destroy: destroy }, methods);
  type Self = FileState & Record<string, { autoDestroy: boolean }>;
  Object.defineProperties(Stream.prototype, {
    pending: {
      get(this: Self) {
        return this.fd === null;
      },
    },
    autoClose: {
      get(this: Self) {
        return this[state].autoDestroy;
      },
      set(this: Self, value: boolean) {
        this[state].autoDestroy = value;
      },
    },
  });
  return Stream as unknown as Constructor<T>;
}

const initReadable = Readable as unknown as AnyFunction;
const initWritable = Writable as unknown as AnyFunction;

export const ReadStream: Constructor<ReadStream> = inherit(
  function ReadStream(this: ReadStream, path: PathLike, given?: StreamOptions | string): ReadStream {
    if (!(this instanceof ReadStream)) return Reflect.construct(ReadStream, [path, given]);
    const options = toOptions(given);
    const { start = 0, end = Number.POSITIVE_INFINITY } = options;
    const settings = setUp(this, path, options, "r");
    if (end !== Number.POSITIVE_INFINITY) validateInteger(end, "end", 0);
    if (start > end) throw outOfRange("start", `<= "end" (here: ${end})`, start);
    this.end = end;
    this.bytesRead = 0;
    initReadable.call(this, settings);
    return this;
  },
  initReadable,
  "_readableState",
  {
    _read(this: ReadStream, wanted: number): void {
      const size = Math.min(wanted, this.end - (this.pos ?? this.bytesRead) + 1);
      if (size <= 0) return void this.push(null);
      const buffer = Buffer.allocUnsafeSlow(size);
      const done = duringIO(this, (error, count) => {
        if (this.destroyed) return;
        if (error) return void (this._readableState.autoDestroy ? this.destroy(error) : this.emit("error", error));
        this.bytesRead += count;
        // A short chunk is copied, so that it does not hold on to the whole buffer.
        this.push(count === 0 ? null : count === size ? buffer : Buffer.from(buffer.subarray(0, count)));
      });
      this[calls].read(this.fd, buffer, 0, size, this.pos ?? null, done);
    },
    close(this: ReadStream, callback?: Callback): void {
      if (callback) finished(this, callback);
      this.destroy();
    },
  },
);

export const WriteStream: Constructor<WriteStream> = inherit(
  function WriteStream(this: WriteStream, path: PathLike, given?: StreamOptions | string): WriteStream {
    if (!(this instanceof WriteStream)) return Reflect.construct(WriteStream, [path, given]);
    const options = toOptions(given);
    const settings = setUp(this, path, options, "w");
    this.flush = options.flush;
    this.bytesWritten = 0;
    initWritable.call(this, { ...settings, decodeStrings: true });
    if (options.encoding) this.setDefaultEncoding(options.encoding);
    return this;
  },
  initWritable,
  "_writableState",
  {
    _write(this: WriteStream, chunk: Buffer, encoding: string, callback: Callback): void {
      const done = duringIO(this, (error, count) => {
        if (!error) this.bytesWritten += count;
        if (error || this.destroyed || count >= chunk.length) callback(error);
        else this._write(chunk.subarray(count), encoding, callback);
      });
      this[calls].write(this.fd, chunk, 0, chunk.length, this.pos ?? null, done);
    },
    _writev(this: WriteStream, items: { chunk: Buffer }[], callback: Callback): void {
      this._write(Buffer.concat(items.map((item) => item.chunk)), "buffer", callback);
    },
    close(this: WriteStream, callback?: Callback): void {
      if (callback && this.closed) return void nextTick(callback);
      if (callback) this.once("close", callback);
      if (!this._writableState.autoDestroy) this.once("finish", () => this.destroy());
      this.end();
    },
    destroySoon: Writable.prototype.end,
  },
);
