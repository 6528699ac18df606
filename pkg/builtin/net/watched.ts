// When to read from a socket. A wake-up through Go costs more than a whole request does, so sockets of
// one isolate tell each other of their writes, and Go is asked to wait only once they have gone quiet.

import * as ops from "ops:net";
import { type Context, getContext, listening, ref, runInContext, unref, whenDone } from "../core/core.ts";
import { setImmediate } from "../timers/timers.ts";

/** The turns of the loop for which a socket can go unwatched while others are busy. */
const patience = 32;

/** The sockets that nobody waits on yet, and the turn from which someone must. */
const unwatched = new Map<Watched, number>();
let turn = 0;
let busy = false;
let reviewing = false;

/** How long the isolate's own thread waits for another program, in microseconds. Nothing else is heard meanwhile. */
const lingerTime = 300;
/** Lingering starts only after this many waits, and pauses for longer each time that it is in vain. */
let pause = 16;
let waitsUntilLinger = pause;

function linger(): void {
  const sockets = new Map<number, Watched>();
  for (const socket of unwatched.keys()) if (socket.foreign) sockets.set(socket.id, socket);
  if (sockets.size === 0) return;
  const ready = ops.ready([...sockets.keys()], busy ? 0 : lingerTime);
  if (ready.length > 0) {
    pause = Math.max(pause - 1, 16);
  } else if (!busy) {
    waitsUntilLinger = pause;
    pause = Math.min(pause * 2, 1024);
  }
  for (const id of ready) {
    const socket = sockets.get(id) as Watched;
    unwatched.delete(socket);
    socket.readSoon();
  }
}

function review(): void {
  turn++;
  if (waitsUntilLinger === 0) linger();
  for (const [socket, deadline] of unwatched) {
    if (busy && turn < deadline) break;
    socket.watch();
  }
  busy = false;
  reviewing = unwatched.size > 0;
  if (reviewing) setImmediate(review);
}

export abstract class Watched {
  readonly id: number;
  readonly local: ops.Endpoint;
  /** Where what arrives is delivered. A pooled connection takes on that of each new user. */
  context: Context | undefined = getContext();
  /** Whether what it waits for comes from outside the isolate, and so unannounced. */
  foreign = false;
  protected reading = false;
  protected waiting: Promise<void> | undefined;
  #referenced = true;
  #scheduled = false;
  #resting = false;

  constructor({ handle, local }: ops.Opened) {
    this.id = handle;
    this.local = local;
  }

  /** Takes what has arrived, and calls readSoon, watchSoon or watch unless reading is over. */
  protected abstract read(): void;

  setReading(reading: boolean): void {
    if (this.reading === reading) return;
    this.reading = reading;
    if (reading) this.readSoon();
    else unwatched.delete(this);
    this.setReferenced(this.#referenced);
  }

  setReferenced(referenced: boolean): void {
    this.#referenced = referenced;
    if (this.waiting) (referenced && this.reading ? ref : unref)(this.waiting);
  }

  /** A server's connection rests until a request begins. */
  setResting(resting: boolean): void {
    this.#resting = resting;
    if (this.waiting) listening(this.waiting, resting);
  }

  readSoon(): void {
    if (this.#scheduled || !this.reading) return;
    busy = this.#scheduled = true;
    setImmediate(() => {
      this.#scheduled = false;
      this.#readNow();
    });
  }

  #readNow(): void {
    if (this.reading) runInContext(this.context, this.read, this, []);
  }

  protected watchSoon(): void {
    if (this.waiting || unwatched.has(this)) return;
    if (this.foreign && waitsUntilLinger > 0) {
      waitsUntilLinger--;
      this.watch();
      return;
    }
    unwatched.set(this, turn + patience);
    if (!reviewing) setImmediate(review);
    reviewing = true;
  }

  watch(): void {
    unwatched.delete(this);
    if (this.waiting) return;
    this.waiting = ops.readable(this.id);
    if (!this.#referenced) unref(this.waiting);
    if (this.#resting) listening(this.waiting);
    // If waiting failed, so will the read, which reports it.
    whenDone(this.waiting, () => {
      this.waiting = undefined;
      this.#readNow();
    });
  }

  close(reset: boolean): void {
    this.setReading(false);
    ops.close(this.id, reset);
  }
}
