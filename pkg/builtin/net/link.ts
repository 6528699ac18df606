// What a Socket moves its bytes through: a connection here, and TLS over another link in tls-link.ts.

import * as ops from "ops:net";
import { Bytes } from "../buffer/allocate.ts";
import type { Buffer } from "../buffer/buffer.ts";
import { type Context, getContext, ref, runInContext, unref, whenDone } from "../core/core.ts";
import type { Callback } from "../stream/node-stream.ts";
import { setImmediate } from "../timers/timers.ts";

/** A string stands for its UTF-8. */
export type Piece = string | Uint8Array;

export interface Receiver {
  /** `data` is null at the end. */
  _receive(error: Error | null, data: Buffer | null): void;
}

export interface Link {
  receiver: Receiver;
  /** The connection at the bottom, if there is one. */
  readonly connection: Connection | undefined;
  setReading(reading: boolean): void;
  /** Returns the size in bytes. `done` may be called at once, and must be before the next write. */
  write(pieces: Piece[], done: Callback): number;
  shutdown(done: Callback): void;
  close(reset: boolean): void;
}

const readSize = 65536;
let scratch: Buffer | undefined;

/** This isolate's connections by their two ends, until both ends have been seen. */
const unpaired = new Map<string, Connection>();

function nameOf({ address, port }: ops.Endpoint): string {
  return `${address.startsWith("::ffff:") ? address.slice(7) : address} ${port}`;
}

export class Connection implements Link {
  declare receiver: Receiver;
  readonly connection = this;
  readonly id: number;
  readonly local: ops.Endpoint;
  readonly remote: ops.Endpoint;
  /** Where received data is delivered. A pooled connection takes on that of each new user. */
  context: Context | undefined = getContext();

  #name: string;
  #reading = false;
  #referenced = true;
  #waiting: Promise<void> | undefined;
  #scheduled = false;
  #keepAlive = -1;
  /** The other end, if this isolate holds it. Telling it of a write is far quicker than a wake-up through Go. */
  #peer: Connection | undefined;
  #peerEnded = false;
  #sent = 0;
  #received = 0;
  /** Whether the system has been told not to announce small arrivals. Undefined until it has been tried. */
  #muted: boolean | undefined;

  constructor({ handle, local, remote }: ops.Opened) {
    this.id = handle;
    this.local = local;
    this.remote = remote;
    this.#name = `${nameOf(local)} ${nameOf(remote)}`;
    if (!local.family) return;
    const mirror = `${nameOf(remote)} ${nameOf(local)}`;
    this.#peer = unpaired.get(mirror);
    if (this.#peer) {
      unpaired.delete(mirror);
      this.#peer.#peer = this;
    } else {
      unpaired.set(this.#name, this);
    }
  }

  setReading(reading: boolean): void {
    if (this.#reading === reading) return;
    this.#reading = reading;
    if (reading) this.#readSoon();
    this.setReferenced(this.#referenced);
  }

  setReferenced(referenced: boolean): void {
    this.#referenced = referenced;
    if (this.#waiting) (referenced && this.#reading ? ref : unref)(this.#waiting);
  }

  /** Seconds of silence before the first probe: 0 for the system's default, -1 for no probes. */
  setKeepAlive(seconds: number): void {
    if (seconds !== this.#keepAlive) ops.setKeepAlive(this.id, seconds >= 0, seconds);
    this.#keepAlive = seconds;
  }

  /** Two immediates put the read after those that the current task sets, where Node's poll phase is. */
  #readSoon(): void {
    if (this.#scheduled || !this.#reading) return;
    this.#scheduled = true;
    setImmediate(setImmediate, () => {
      this.#scheduled = false;
      runInContext(this.context, this.#read, this, []);
    });
  }

  #read(): void {
    if (!this.#reading) return;
    scratch ??= new Bytes(readSize);
    let size: number;
    try {
      size = ops.receive(this.id, scratch);
    } catch (error) {
      this.setReading(false);
      this.receiver._receive(error as Error, null);
      return;
    }
    let data: Buffer | null = null;
    if (size > 0) this.#received += size;
    if (size === 0) {
      this.setReading(false);
    } else if (size === readSize) {
      data = scratch;
      scratch = undefined;
      this.#readSoon();
    } else {
      if (size > 0) data = new Bytes(new Uint8Array(scratch.buffer, 0, size));
      if (data && this.#peerEnded) this.#readSoon();
      else this.#wait();
    }
    if (size >= 0) this.receiver._receive(null, data);
  }

  #wait(): void {
    // While the peer's own word is enough, spare Go's poller a wake-up for each write. A write that
    // has not all arrived ends that, since nobody else would announce the rest.
    const behind = this.#peer !== undefined && this.#peer.#sent > this.#received;
    if (behind ? this.#muted : this.#peer && this.#waiting && this.#muted === undefined) ops.mute(this.id, !behind);
    if (behind) this.#muted = false;
    else if (this.#peer && this.#waiting) this.#muted ??= true;
    if (this.#waiting) return;
    this.#waiting = ops.readable(this.id);
    if (!this.#referenced) unref(this.#waiting);
    // If waiting failed, so will the read, which reports it.
    whenDone(this.#waiting, () => {
      this.#waiting = undefined;
      runInContext(this.context, this.#read, this, []);
    });
  }

  #tellPeer(ended: boolean): void {
    if (!this.#peer) return;
    this.#peer.#peerEnded ||= ended;
    this.#peer.#readSoon();
  }

  write(pieces: Piece[], done: Callback): number {
    let size: number;
    try {
      size = ops.send(this.id, pieces);
    } catch (error) {
      done(error as Error);
      return 0;
    }
    this.#sent += Math.abs(size);
    this.#tellPeer(false);
    if (size >= 0) done();
    else whenDone(ops.drain(this.id), (error) => done(error));
    return Math.abs(size);
  }

  shutdown(done: Callback): void {
    let failure: Error | undefined;
    try {
      ops.shutdown(this.id);
    } catch (error) {
      failure = error as Error;
    }
    this.#tellPeer(true);
    done(failure);
  }

  close(reset: boolean): void {
    this.setReading(false);
    ops.close(this.id, reset);
    unpaired.delete(this.#name);
    this.#tellPeer(true);
  }
}
