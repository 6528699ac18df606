// node:stream is readable-stream, plus what Node has gained since that library was cut from it.

import type * as types from "./types.ts";

export type { Callback, Chunk, DuplexOptions, ReadableOptions, TransformCallback, TransformOptions, WritableOptions } from "./types.ts";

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

export default Stream;
