import * as ops from "ops:fs";
import { copyOf } from "../buffer/allocate.ts";
import { nextTick, ref, unref, whenDone } from "../core/core.ts";
import { type Callback, Duplex } from "../stream/node-stream.ts";

export interface PipeOptions {
  readable?: boolean;
  writable?: boolean;
  /** Reads only on demand, and lets the program end while paused, as standard input does. */
  lazy?: boolean;
}

let scratch: Uint8Array | undefined;

/** A stream over a descriptor that may make us wait: a child's pipe, or standard input. */
export class Pipe extends Duplex {
  readonly #fd: number;
  readonly #bothWays: boolean;
  #keepsAlive = true;
  #reading: Promise<unknown> | undefined;

  constructor(fd: number, { readable = true, writable = true, lazy = false }: PipeOptions) {
    super({ readable, writable, allowHalfOpen: false });
    this.#fd = fd;
    this.#bothWays = readable && writable;
    if (lazy) this.on("pause", () => this.#hold(false)).on("resume", () => this.#hold(this.#keepsAlive));
    else if (readable) this.read(0);
  }

  /** The descriptor of `stream`, if it is a Pipe, for a child that is about to start. Its input is the child's alone. */
  static handOver(stream: object): number | undefined {
    if (!(#fd in stream)) return undefined;
    if (stream.readable) nextTick(() => stream.destroy());
    return stream.#fd;
  }

  #hold(alive: boolean): void {
    if (this.#reading) (alive ? ref : unref)(this.#reading);
  }

  ref(): this {
    this.#keepsAlive = true;
    this.#hold(true);
    return this;
  }

  unref(): this {
    this.#keepsAlive = false;
    this.#hold(false);
    return this;
  }

  override _read(): void {
    if (this.#reading) return;
    const reading = ops.readable(this.#fd);
    this.#reading = reading;
    this.#hold(this.#keepsAlive);
    whenDone(reading, (error) => {
      this.#reading = undefined;
      if (error) this.destroy(error);
      else if (!this.pull()) this._read();
    });
  }

  /** Takes in what has arrived. Returns false if nothing has, and more may. */
  pull(): boolean {
    if (this.destroyed || this._readableState.ended) return true;
    scratch ??= new Uint8Array(65536);
    let count: number;
    try {
      count = ops.readReady(this.#fd, scratch);
    } catch (error) {
      this.destroy(error);
      return true;
    }
    if (count >= 0) this.push(count > 0 ? copyOf(scratch.subarray(0, count)) : null);
    // An empty stream ends even if nobody reads it.
    if (count === 0) this.read(0);
    return count >= 0;
  }

  /** Writes at once what fits, so that a message sent just before an exit is not lost. */
  override _write(chunk: Uint8Array, _: string, done: Callback): void {
    const fail = (error: Error & { code?: string }) => done(Object.assign(error, { message: `write ${error.code}` }));
    let written: number;
    try {
      written = ops.writeReady(this.#fd, chunk);
    } catch (error) {
      return void fail(error as Error);
    }
    if (written === chunk.length) return void done();
    whenDone(ops.writeAsync(this.#fd, chunk.subarray(written), -1), (error) =>
      error && !this.destroyed ? fail(error) : done(),
    );
  }

  override _final(done: Callback): void {
    if (this.#bothWays && !this.readableEnded) ops.closeWrite(this.#fd);
    done();
  }

  override _destroy(error: Error | null, done: Callback): void {
    this.#hold(false);
    ops.close(this.#fd);
    done(error);
  }
}
