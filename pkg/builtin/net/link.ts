// What a Socket moves its bytes through: a connection here, and TLS over another link in tls-link.ts.

import * as ops from "ops:net";
import { Bytes } from "../buffer/allocate.ts";
import type { Buffer } from "../buffer/buffer.ts";
import { whenDone } from "../core/core.ts";
import type { Callback } from "../stream/node-stream.ts";
import { Watched } from "./watched.ts";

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

export class Connection extends Watched implements Link {
  declare receiver: Receiver;
  readonly connection = this;
  readonly remote: ops.Endpoint;

  #name: string;
  #keepAlive = -1;
  #sent = 0;
  #received = 0;
  /** The other end, if this isolate holds it. */
  #peer: Connection | undefined;
  #peerEnded = false;
  /** Whether the system has been told not to announce small arrivals. Undefined until it has been tried. */
  #muted: boolean | undefined;

  constructor(opened: ops.Opened) {
    super(opened);
    this.remote = opened.remote;
    const [here, there] = [nameOf(opened.local), nameOf(opened.remote)];
    this.#name = `${here} ${there}`;
    if (!opened.local.family) return;
    this.#peer = unpaired.get(`${there} ${here}`);
    if (this.#peer) {
      unpaired.delete(this.#peer.#name);
      this.#peer.#peer = this;
    } else {
      unpaired.set(this.#name, this);
    }
  }

  /** Seconds of silence before the first probe: 0 for the system's default, -1 for no probes. */
  setKeepAlive(seconds: number): void {
    if (seconds !== this.#keepAlive) ops.setKeepAlive(this.id, seconds >= 0, seconds);
    this.#keepAlive = seconds;
  }

  protected read(): void {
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
    if (size > 0) {
      this.#received += size;
      data = size === readSize ? scratch : new Bytes(new Uint8Array(scratch.buffer, 0, size));
      if (data === scratch) scratch = undefined;
    }
    if (size === 0) this.setReading(false);
    else if (size === readSize || (data && this.#peerEnded)) this.readSoon();
    else this.#awaitMore();
    if (size >= 0) this.receiver._receive(null, data);
  }

  #awaitMore(): void {
    const peer = this.#peer;
    this.foreign = !peer;
    if (!peer) {
      this.watchSoon();
    } else if (peer.#sent === this.#received) {
      // The peer's word is enough, so spare Go's poller a wake-up for each write.
      if (this.waiting && this.#muted === undefined) ops.mute(this.id, true);
      if (this.waiting) this.#muted ??= true;
      this.watchSoon();
    } else {
      // Nobody else will announce the rest of a write that has not all arrived.
      if (this.#muted) ops.mute(this.id, false);
      this.#muted = false;
      this.watch();
    }
  }

  #tellPeer(ended: boolean): void {
    if (!this.#peer) return;
    this.#peer.#peerEnded ||= ended;
    this.#peer.readSoon();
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

  override close(reset: boolean): void {
    super.close(reset);
    unpaired.delete(this.#name);
    this.#tellPeer(true);
  }
}
