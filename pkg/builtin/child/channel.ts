// The message channel of a forked child, for both its ends.

import type { Buffer } from "../buffer/buffer.ts";
import { nextTick } from "../core/core.ts";
import { type AnyFunction, invalidArgType, missingArgs, nodeError, notSupported } from "../errors/errors.ts";
import type { EventEmitter, EventName } from "../events/emitter.ts";
import { Pipe } from "../fs/pipe.ts";
import { type Framing, framingFor } from "./framing.ts";

export interface Connected {
  connected?: boolean;
  channel?: Channel | null;
  send?(message: unknown, ...rest: unknown[]): boolean;
  disconnect?(): void;
}

type Owner = EventEmitter & Connected;

class Channel {
  readonly #owner: Owner;
  readonly #fd: number;
  readonly #framing: Framing;
  readonly #onClose: () => void;
  #pipe: Pipe | undefined;
  /** How many want the channel to keep the program alive. NaN once `ref` or `unref` has decided. */
  #wanted = 0;
  /** Messages wait here until somebody listens. */
  readonly #unheard: unknown[] = [];

  constructor(owner: Owner, fd: number, framing: Framing, onClose: () => void) {
    this.#owner = owner;
    this.#fd = fd;
    this.#framing = framing;
    this.#onClose = onClose;
  }

  /** Opened on first use, as the child's end is set up while modules load. */
  get pipe(): Pipe {
    this.#pipe ??= new Pipe(this.#fd, {})
      .unref()
      .on("data", (chunk: Buffer) => this.#receive(chunk))
      // A failed write is reported to its sender.
      .on("error", () => {})
      .on("close", () => {
        this.#owner.connected = false;
        this.#owner.channel = null;
        this.#owner.emit("disconnect");
        this.#onClose();
      });
    return this.#pipe;
  }

  ref(): void {
    this.#wanted = Number.NaN;
    this.pipe.ref();
  }

  unref(): void {
    this.#wanted = Number.NaN;
    this.pipe.unref();
  }

  /** Undocumented in Node, but execa uses this pair. */
  refCounted(): void {
    if (++this.#wanted === 1) this.pipe.ref();
  }

  unrefCounted(): void {
    if (--this.#wanted === 0) this.pipe.unref();
  }

  #receive(chunk: Buffer): void {
    for (const message of this.#framing.decode(chunk) as ({ cmd?: unknown } | null)[]) {
      if (typeof message?.cmd === "string" && message.cmd.startsWith("NODE_")) continue;
      this.#unheard.push(message);
    }
    this.deliver();
  }

  deliver(): void {
    if (this.#owner.listenerCount("message") === 0) return;
    for (const message of this.#unheard.splice(0)) nextTick(() => this.#owner.emit("message", message, undefined));
  }

  send(message: unknown, ...rest: unknown[]): boolean {
    if (message === undefined) throw missingArgs("message");
    if (!["string", "object", "number", "boolean"].includes(typeof message)) {
      throw invalidArgType("message", ["string", "object", "number", "boolean"], message);
    }
    if (rest[0] && typeof rest[0] === "object") throw notSupported("Sending a handle to another process");
    const callback = rest.find((argument) => typeof argument === "function") as AnyFunction | undefined;
    const done = (error?: Error | null) => {
      if (callback) callback(error ?? null);
      else if (error) this.#owner.emit("error", error);
    };
    if (this.#owner.connected) return this.pipe.write(this.#framing.encode(message), done);
    nextTick(done, nodeError(Error, "ERR_IPC_CHANNEL_CLOSED", "Channel closed"));
    return false;
  }

  disconnect(): void {
    if (!this.#owner.connected) {
      this.#owner.emit("error", nodeError(Error, "ERR_IPC_DISCONNECTED", "IPC channel is already disconnected"));
      return;
    }
    this.#owner.connected = false;
    this.pipe.end(() => this.pipe.destroy());
  }
}

export function attachChannel(
  owner: Owner,
  fd: number,
  serialization: string | undefined,
  onClose: () => void,
): Channel {
  const channel = new Channel(owner, fd, framingFor(serialization), onClose);
  owner.connected = true;
  owner.send = (message, ...rest) => channel.send(message, ...rest);
  owner.disconnect = () => channel.disconnect();
  owner.on("newListener", (event: EventName) => event === "message" && nextTick(() => channel.deliver()));
  owner.channel = channel;
  return channel;
}

/** The child's end, which keeps the program alive only while it is listened to. */
export function attachToParent(process: Owner, fd: number, serialization: string): void {
  const channel = attachChannel(process, fd, serialization, () => {});
  const isOurs = (event: EventName) => event === "message" || event === "disconnect";
  process.on("newListener", (event: EventName) => isOurs(event) && channel.refCounted());
  process.on("removeListener", (event: EventName) => isOurs(event) && channel.unrefCounted());
}
