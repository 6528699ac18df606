// Between Node's streams and web streams.

import { abortError, invalidArgType } from "../errors/errors.ts";
import { ReadableStream, WritableStream } from "../streams/streams.ts";
import { Duplex, finished, Readable, Writable } from "./node-stream.ts";
import type { Callback, DuplexOptions, ReadableOptions, WritableOptions } from "./types.ts";

/** To a web stream, a close that comes too early is an abort. */
function reasonOf(error: Error & { code?: string }): Error {
  return error.code === "ERR_STREAM_PREMATURE_CLOSE" ? abortError(error) : error;
}

const errorOf = (reason: unknown): unknown => reason ?? abortError();

export function readableToWeb(source: Readable, options?: { strategy?: object }): ReadableStream {
  if (typeof source?._readableState !== "object") throw invalidArgType("streamReadable", "stream.Readable", source);
  const objects = source.readableObjectMode;
  let canceled = false;
  return new ReadableStream(
    {
      start(controller) {
        source.pause().on("data", (chunk) => {
          if (canceled) return;
          // A copy, since the chunk may share a pool that the reader could transfer away.
          controller.enqueue(chunk instanceof Uint8Array && !objects ? new Uint8Array(chunk) : chunk);
          if ((controller.desiredSize ?? 0) <= 0) source.pause();
        });
        finished(source, { writable: false }, (error) => {
          if (error) controller.error(reasonOf(error));
          else if (!canceled) controller.close();
        });
      },
      pull: () => void source.resume(),
      cancel(reason) {
        canceled = true;
        source.destroy(errorOf(reason));
      },
    },
    options?.strategy ?? { highWaterMark: source.readableHighWaterMark, size: (chunk) => (objects ? 1 : chunk.length) },
  );
}

export function writableToWeb(target: Writable): WritableStream {
  if (typeof target?._writableState !== "object") throw invalidArgType("streamWritable", "stream.Writable", target);
  const ended = new Promise<void>((resolve, reject) => {
    finished(target, { readable: false }, (error) => (error ? reject(reasonOf(error)) : resolve()));
  });
  let wake: (() => void) | undefined;
  target.on("drain", () => wake?.());
  return new WritableStream(
    {
      start(controller) {
        ended
          .then(abortError, (error) => error)
          .then((error) => {
            if (!target.writableFinished) controller.error(error);
            wake?.();
          });
      },
      write: (chunk) => (target.write(chunk) ? undefined : new Promise<void>((resolve) => (wake = resolve))),
      close() {
        target.end();
        return ended;
      },
      abort: (reason) => void target.destroy(errorOf(reason)),
    },
    { highWaterMark: target.writableObjectMode ? target.writableHighWaterMark : 1 },
  );
}

/** One direction of a Node stream that stands on a web stream. */
interface Half {
  methods: DuplexOptions;
  closed: Promise<unknown>;
  release(error: Error | null): Promise<unknown>;
}

function reading(stream: unknown): Half {
  if (!(stream instanceof ReadableStream)) throw invalidArgType("readableStream", "ReadableStream", stream);
  const reader = stream.getReader();
  function read(this: Readable): void {
    reader
      .read()
      .then(({ done, value }) => this.push(done ? null : value))
      .catch((error) => this.destroy(errorOf(error)));
  }
  return { methods: { read }, closed: reader.closed, release: (error) => reader.cancel(error) };
}

function writing(stream: unknown): Half {
  if (!(stream instanceof WritableStream)) throw invalidArgType("writableStream", "WritableStream", stream);
  const writer = stream.getWriter();
  const settle = (promise: Promise<unknown>, done: Callback) =>
    void promise.then(
      () => done(),
      (error) => done(errorOf(error) as Error),
    );
  return {
    methods: {
      write: (chunk, _encoding, done) => settle(writer.write(chunk), done),
      final: (done) => settle(writer.close(), done),
    },
    closed: writer.closed,
    release: (error) => (error ? writer.abort(error) : writer.close()),
  };
}

function build<T extends Readable | Writable>(
  Class: new (options: DuplexOptions) => T,
  options: object | undefined,
  halves: Half[],
): T {
  const stream = new Class({
    ...Object.assign({}, options, ...halves.map((half) => half.methods)),
    destroy: (error, done) =>
      void Promise.allSettled(halves.map((half) => half.release(error))).then(() => done(error)),
  });
  for (const half of halves) half.closed.catch((error) => stream.destroy(errorOf(error)));
  return stream;
}

export const readableFromWeb = (stream: unknown, options?: ReadableOptions) =>
  build(Readable, options, [reading(stream)]);
export const writableFromWeb = (stream: unknown, options?: WritableOptions) =>
  build(Writable, options, [writing(stream)]);

export function duplexFromWeb(pair: { readable?: unknown; writable?: unknown }, options?: DuplexOptions): Duplex {
  return build(Duplex, { allowHalfOpen: false, ...options }, [reading(pair?.readable), writing(pair?.writable)]);
}
