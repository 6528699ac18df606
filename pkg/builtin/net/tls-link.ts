import * as ops from "ops:net";
import { asBuffer, Buffer } from "../buffer/buffer.ts";
import type { Callback, Duplex } from "../stream/node-stream.ts";
import { setImmediate } from "../timers/timers.ts";
import type { Connection, Link, Piece, Receiver } from "./link.ts";

function sizeOf(pieces: Piece[]): number {
  return pieces.reduce((size, piece) => size + Buffer.byteLength(piece), 0);
}

/** Lets TLS run over any stream. */
export class StreamLink implements Link {
  declare receiver: Receiver;
  readonly connection = undefined;
  #stream: Duplex;

  constructor(stream: Duplex) {
    this.#stream = stream;
    stream.on("data", (data: Buffer) => this.receiver._receive(null, data));
    stream.on("end", () => this.receiver._receive(null, null));
  }

  setReading(reading: boolean): void {
    this.#stream[reading ? "resume" : "pause"]();
  }

  write(pieces: Piece[], done: Callback): number {
    const data = Buffer.concat(pieces.map((piece) => Buffer.from(piece)));
    this.#stream.write(data, done);
    return data.length;
  }

  shutdown(done: Callback): void {
    this.#stream.end(() => done());
  }

  close(): void {
    this.#stream.destroy();
  }
}

export function failureOf({ message, code }: { message: string; code?: string }): Error {
  return Object.assign(new Error(message), { code });
}

export class TlsLink implements Link, Receiver {
  declare receiver: Receiver;
  readonly connection: Connection | undefined;
  readonly session: number;
  #below: Link;
  #onHandshake: () => void;
  #established = false;
  #over = false;
  #reading = false;
  /** The write or shutdown that waits until the handshake is done and the peer has been accepted. */
  #deferred: (() => void) | undefined;
  /** Records on their way. Reading makes some too, so they can overlap a write. */
  #queue: [Uint8Array, Callback][] = [];

  constructor(below: Link, session: number, onHandshake: () => void) {
    this.#below = below;
    this.connection = below.connection;
    this.session = session;
    this.#onHandshake = onHandshake;
    below.receiver = this;
    below.setReading(true);
  }

  _receive(error: Error | null, data: Buffer | null): void {
    if (this.#over) return;
    if (data === null) {
      this.#end(error ?? (this.#established ? null : disconnected()));
      return;
    }
    const { records, plain, established, ended, failure } = ops.feedTls(this.session, data);
    if (records) this.#send(records, () => {});
    if (established && !this.#established) {
      this.#established = true;
      this.#onHandshake();
      if (this.#over) return;
      this.setReading(this.#reading);
      this.#runDeferred();
    }
    if (plain) this.receiver._receive(null, asBuffer(plain));
    if (!this.#over && (failure || ended))
      this.#end(failure ? failureOf(failure) : established ? null : disconnected());
  }

  #runDeferred(): void {
    const deferred = this.#deferred;
    this.#deferred = undefined;
    deferred?.();
  }

  #end(error: Error | null): void {
    this.#over = true;
    this.#below.setReading(false);
    this.receiver._receive(error, null);
  }

  #send(records: Uint8Array, done: Callback): void {
    if (this.#queue.push([records, done]) === 1) this.#sendNext();
  }

  #sendNext(): void {
    const [records, done] = this.#queue[0];
    this.#below.write([records], (error) => {
      this.#queue.shift();
      if (this.#queue.length > 0) this.#sendNext();
      done(error);
    });
  }

  #seal(pieces: Piece[], last: boolean, done: Callback): void {
    if (!this.#established && !this.#over) {
      this.#deferred = () => this.#seal(pieces, last, done);
      return;
    }
    let records: Uint8Array | null;
    try {
      records = ops.sealTls(this.session, pieces, last);
    } catch (error) {
      done(error as Error);
      return;
    }
    if (records) this.#send(records, done);
    else done();
  }

  setReading(reading: boolean): void {
    this.#reading = reading;
    if (this.#established && !this.#over) this.#below.setReading(reading);
  }

  write(pieces: Piece[], done: Callback): number {
    this.#seal(pieces, false, done);
    return sizeOf(pieces);
  }

  shutdown(done: Callback): void {
    // The peer may have closed already, and missing the notice is no fault of ours.
    this.#seal([], true, () => this.#below.shutdown(() => done()));
  }

  close(reset: boolean): void {
    this.#over = true;
    ops.close(this.session, false);
    this.#below.close(reset);
    if (this.#deferred) setImmediate(() => this.#runDeferred()); // fails it, after the reason has been emitted
  }
}

function disconnected(): Error {
  const message = "Client network socket disconnected before secure TLS connection was established";
  return failureOf({ message, code: "ECONNRESET" });
}
