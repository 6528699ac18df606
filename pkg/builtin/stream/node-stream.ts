// node:stream is readable-stream, plus what Node has gained since that library was cut from it.

import { abortError } from "../errors/errors.ts";
import type * as types from "./types.ts";

export type {
  Callback,
  Chunk,
  DuplexOptions,
  ReadableOptions,
  TransformCallback,
  TransformOptions,
  WritableOptions,
} from "./types.ts";

export const Stream = require("readable-stream/lib/stream.js") as types.StreamModule;
export const { Readable, Writable, Duplex, Transform, PassThrough, pipeline, finished, addAbortSignal } = Stream;
export const { getDefaultHighWaterMark } = Stream;
export type Stream = types.Stream;
export type Readable = types.Readable;
export type Writable = types.Writable;
export type Duplex = types.Duplex;
export type Transform = types.Transform;
export type PassThrough = types.Transform;

Stream.setDefaultHighWaterMark(false, 65536);

const adapters = () => require("./adapters.ts") as typeof import("./adapters.ts");

Readable.toWeb = (stream, options) => adapters().readableToWeb(stream, options);
Readable.fromWeb = (stream, options) => adapters().readableFromWeb(stream, options);
Writable.toWeb = (stream) => adapters().writableToWeb(stream);
Writable.fromWeb = (stream, options) => adapters().writableFromWeb(stream, options);
Duplex.toWeb = (stream) => ({ readable: Readable.toWeb(stream), writable: Writable.toWeb(stream as Duplex) });
Duplex.fromWeb = (pair, options) => adapters().duplexFromWeb(pair as object, options);

Object.assign(Writable.prototype, {
  [Symbol.asyncDispose](this: Writable): Promise<void> {
    const reason = this.destroyed || this.writableFinished ? undefined : abortError();
    this.destroy(reason);
    return new Promise((resolve, reject) =>
      finished(this, (error) => (error && error.name !== "AbortError" ? reject(error) : resolve())),
    );
  },
});

Object.assign(Stream, {
  duplexPair: (options?: object) =>
    (require("./duplex-pair.ts") as typeof import("./duplex-pair.ts")).duplexPair(options),
  // The library asks this of every chunk, and Node now takes any view.
  _isUint8Array: ArrayBuffer.isView,
  _isArrayBufferView: ArrayBuffer.isView,
});

export default Stream;
