import * as ops from "ops:zlib";
import { asBuffer, Buffer } from "../buffer/buffer.ts";
import { nextTick, whenDone } from "../core/core.ts";
import { notSupported } from "../errors/errors.ts";
import { adoptable } from "../events/callable.ts";
import { type Callback, finished, Transform } from "../stream/node-stream.ts";
import { constants } from "./constants.ts";
import { flushOf, type Kind, lastFlushOf, type Options, settingsOf } from "./settings.ts";

/** The empty chunks by which flush() takes its place among the writes, and their flags. */
const flushes = new WeakMap<Uint8Array, number>();

export class ZlibBase extends adoptable(Transform) {
  bytesWritten = 0;
  /** Null once closed. minizlib, under the tar package, patches its `close`. */
  _handle: { close(): void } | null = { close: () => ops.close(this.#handle) };
  #handle: number;
  #settings: ops.SettingsIn;
  #options: Options;
  #ended = false;
  /** The rest of a step, held back until the output has been read. */
  #more: (() => void) | undefined;

  constructor(kind: Kind, given?: Options | null) {
    const options = given ?? {};
    const settings = settingsOf(kind, options);
    super({ ...options, flush: undefined, encoding: null, objectMode: false, writableObjectMode: false });
    this.#settings = settings;
    this.#options = options;
    this.#handle = ops.open(settings);
  }

  get _closed(): boolean {
    return !this._handle;
  }

  override _transform(chunk: Uint8Array, _encoding: string, callback: Callback): void {
    this.#step(chunk, flushOf(this.#settings, flushes.get(chunk) ?? this.#options.flush ?? 0), callback);
  }

  override _flush(callback: Callback): void {
    this.#step(null, lastFlushOf(this.#settings, this.#options), callback);
  }

  #step(input: Uint8Array | null, flush: number, callback: Callback): void {
    if (this.#ended || !this._handle) {
      callback();
      return;
    }
    this.bytesWritten += input?.length ?? 0;
    whenDone(ops.step(this.#handle, input, flush), (error, output) => {
      if (this.destroyed) return callback();
      if (error) return callback(error);
      this.bytesWritten -= output.unused;
      this.#ended = output.ended;
      const hasRoom = !output.data?.length || this.push(asBuffer(output.data));
      if (output.unused > 0) this.push(null);
      if (!output.more) callback();
      else if (hasRoom) this.#step(null, flush, callback);
      else this.#more = () => this.#step(null, flush, callback);
    });
  }

  override _read(size: number): void {
    const more = this.#more;
    this.#more = undefined;
    if (more) more();
    else super._read(size);
  }

  /** Undocumented, but minizlib does all its work through it. */
  _processChunk(chunk: Uint8Array, flag: number): Buffer {
    const pieces: Uint8Array[] = [];
    for (let more = true; more;) {
      const output = ops.stepSync(this.#handle, pieces.length > 0 ? null : chunk, flushOf(this.#settings, flag));
      pieces.push(output.data ?? new Uint8Array());
      more = output.more;
    }
    return Buffer.concat(pieces);
  }

  flush(first?: number | Callback, second?: Callback): void {
    const callback = typeof first === "function" ? first : second;
    if (this.writableFinished) {
      if (callback) nextTick(callback);
    } else if (this.writableEnded) {
      if (callback) this.once("end", callback);
    } else {
      const marker = Buffer.alloc(0);
      flushes.set(marker, typeof first === "number" ? first : constants.Z_PARTIAL_FLUSH);
      this.write(marker, callback);
    }
  }

  reset(): void {
    ops.close(this.#handle);
    this.#handle = ops.open(this.#settings);
    this.#ended = false;
  }

  params(): never {
    throw notSupported("Changing a zlib stream's params");
  }

  close(callback?: Callback): void {
    if (callback) finished(this, callback);
    this.destroy();
  }

  override _destroy(error: Error | null, callback: Callback): void {
    this._handle?.close();
    this._handle = null;
    callback(error);
  }
}
