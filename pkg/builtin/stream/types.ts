// The types of readable-stream, which ships none.

import type { AnyFunction, Signal } from "../errors/errors.ts";
import type { Emitter } from "../events/emitter.ts";

// biome-ignore lint/suspicious/noExplicitAny: a chunk's type depends on the stream's mode
export type Chunk = any;
export type Callback = (error?: Error | null) => void;
export type TransformCallback = (error?: Error | null, chunk?: Chunk) => void;

interface StreamOptions {
  highWaterMark?: number | undefined;
  objectMode?: boolean | undefined;
  emitClose?: boolean | undefined;
  autoDestroy?: boolean | undefined;
  signal?: Signal | undefined;
  construct?(callback: Callback): void;
  destroy?(error: Error | null, callback: Callback): void;
}

export interface ReadableOptions extends StreamOptions {
  encoding?: string | null | undefined;
  read?(size: number): void;
}

export interface WritableOptions extends StreamOptions {
  decodeStrings?: boolean | undefined;
  defaultEncoding?: string | undefined;
  write?(chunk: Chunk, encoding: string, callback: Callback): void;
  writev?(chunks: { chunk: Chunk; encoding: string }[], callback: Callback): void;
  final?(callback: Callback): void;
}

export interface DuplexOptions extends ReadableOptions, WritableOptions {
  allowHalfOpen?: boolean | undefined;
  readable?: boolean | undefined;
  writable?: boolean | undefined;
  readableObjectMode?: boolean | undefined;
  writableObjectMode?: boolean | undefined;
  readableHighWaterMark?: number | undefined;
  writableHighWaterMark?: number | undefined;
}

export interface TransformOptions extends DuplexOptions {
  transform?(chunk: Chunk, encoding: string, callback: TransformCallback): void;
  flush?(callback: TransformCallback): void;
}

export declare class Stream extends Emitter {
  pipe<T>(destination: T, options?: { end?: boolean }): T;
}

declare class Destroyable extends Stream {
  destroyed: boolean;
  readonly closed: boolean;
  readonly errored: Error | null;
  _construct?(callback: Callback): void;
  _destroy(error: Error | null, callback: Callback): void;
  _undestroy(): void;
  destroy(error?: unknown, callback?: Callback): this;
}

export declare class Readable extends Destroyable {
  constructor(options?: ReadableOptions);
  _readableState: Record<string, Chunk>;
  readable: boolean;
  readableFlowing: boolean | null;
  readonly readableAborted: boolean;
  readonly readableDidRead: boolean;
  readonly readableEncoding: string | null;
  readonly readableEnded: boolean;
  readonly readableHighWaterMark: number;
  readonly readableLength: number;
  readonly readableObjectMode: boolean;
  _read(size: number): void;
  read(size?: number): Chunk;
  push(chunk: Chunk, encoding?: string): boolean;
  unshift(chunk: Chunk, encoding?: string): void;
  setEncoding(encoding: string): this;
  pause(): this;
  resume(): this;
  isPaused(): boolean;
  unpipe(destination?: unknown): this;
  toArray(): Promise<Chunk[]>;
  [Symbol.asyncIterator](): AsyncIterableIterator<Chunk>;
  static from(source: Iterable<unknown> | AsyncIterable<unknown>, options?: ReadableOptions): Readable;
  static fromWeb(stream: unknown, options?: ReadableOptions): Readable;
  static toWeb(stream: Readable, options?: object): unknown;
}

export declare class Writable extends Destroyable {
  constructor(options?: WritableOptions);
  _writableState: Record<string, Chunk>;
  writable: boolean;
  readonly writableCorked: number;
  readonly writableEnded: boolean;
  readonly writableFinished: boolean;
  readonly writableHighWaterMark: number;
  readonly writableLength: number;
  readonly writableNeedDrain: boolean;
  readonly writableObjectMode: boolean;
  _write(chunk: Chunk, encoding: string, callback: Callback): void;
  _writev?(chunks: { chunk: Chunk; encoding: string }[], callback: Callback): void;
  _final(callback: Callback): void;
  write(chunk: Chunk, encoding?: string | Callback | null, callback?: Callback): boolean;
  end(chunk?: Chunk, encoding?: string | Callback | null, callback?: Callback): this;
  cork(): void;
  uncork(): void;
  setDefaultEncoding(encoding: string): this;
  static fromWeb(stream: unknown, options?: WritableOptions): Writable;
  static toWeb(stream: Writable): unknown;
}

export interface Duplex extends Readable, Writable {}
export declare class Duplex extends Readable {
  constructor(options?: DuplexOptions);
  allowHalfOpen: boolean;
  static from(source: unknown): Duplex;
  static fromWeb(pair: unknown, options?: DuplexOptions): Duplex;
}

export declare class Transform extends Duplex {
  constructor(options?: TransformOptions);
  _transform(chunk: Chunk, encoding: string, callback: TransformCallback): void;
  _flush(callback: TransformCallback): void;
}

export type StreamModule = typeof Stream & {
  Readable: typeof Readable;
  Writable: typeof Writable;
  Duplex: typeof Duplex;
  Transform: typeof Transform;
  PassThrough: typeof Transform;
  pipeline(...stagesThenCallback: unknown[]): Duplex;
  finished(stream: unknown, optionsOrCallback: object | Callback, callback?: Callback): () => void;
  addAbortSignal<T>(signal: Signal, stream: T): T;
  getDefaultHighWaterMark(objectMode: boolean): number;
  setDefaultHighWaterMark(objectMode: boolean, value: number): void;
  promises: { pipeline: AnyFunction; finished: AnyFunction };
};
