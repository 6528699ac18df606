// Message ports whose two ends are in one isolate.

import { defineHandlers, Event, type EventHandler, EventTarget, fire } from "../dom/event-target.ts";
import { defineInterface, internal, needArguments, refuseGuests } from "../dom/interface.ts";
import { setImmediate } from "../timers/timers.ts";
import { cloneWith, type Transfer, transferList } from "./clone.ts";
import { MessageEvent } from "./events.ts";

type Message = { data: unknown; ports: object[] };
type Callback = (value: unknown) => void;

let entangle: (a: MessagePort, b: MessagePort) => void;
let takeMessage: (port: MessagePort) => Message | undefined;

export class MessagePort extends EventTarget {
  declare onmessage: EventHandler;
  declare onmessageerror: EventHandler;
  #other: MessagePort | undefined;
  readonly #queue: Message[] = [];
  #started = false;
  #scheduled = false;
  #closing = false;
  #referenced = true;
  /** For each event type, the listener that stands for each callback of `on`. */
  readonly #relays = new Map<string, Map<Callback, (event: { data?: unknown }) => void>>();

  static {
    entangle = (a, b) => {
      a.#other = b;
      b.#other = a;
    };
    takeMessage = (port) => port.#queue.shift();
  }

  constructor(key: unknown = undefined) {
    refuseGuests(key);
    super();
  }

  #schedule(): void {
    if (this.#scheduled || !(this.#closing || (this.#started && this.#queue.length > 0))) return;
    this.#scheduled = true;
    setImmediate(() => this.#deliver());
  }

  /** One message a task, so that microtasks run between them. */
  #deliver(): void {
    this.#scheduled = false;
    const message = this.#started ? this.#queue.shift() : undefined;
    if (!message) {
      if (!this.#closing) return;
      this.#closing = false;
      fire(this, new Event("close"));
      return;
    }
    this.#schedule();
    fire(this, new MessageEvent("message", message));
  }

  postMessage(...args: [value: unknown, transfer?: Transfer]): void {
    needArguments(args.length, "value");
    const transfer = transferList(args[1]);
    const data = cloneWith(args[0], transfer);
    const other = this.#other;
    if (!other) return;
    other.#queue.push({ data, ports: transfer.filter((item) => item instanceof MessagePort) });
    other.#schedule();
  }

  start(): void {
    this.#started = true;
    this.#schedule();
  }

  close(): void {
    if (!this.#other) return;
    this.#queue.length = 0;
    for (const port of [this, this.#other]) {
      port.#other = undefined;
      port.#closing = true;
      port.#schedule();
    }
  }

  /** As in Node, a listener for messages starts the port. */
  override addEventListener(...args: Parameters<EventTarget["addEventListener"]>): void {
    super.addEventListener(...args);
    if (args[0] === "message") this.start();
  }

  // An idle port never keeps the program alive, since only this isolate could post to it.
  ref(): void {
    this.#referenced = true;
  }
  unref(): void {
    this.#referenced = false;
  }
  hasRef(): boolean {
    return this.#referenced;
  }

  #listen(type: string, callback: Callback, once: boolean): this {
    const relays = this.#relays.get(type) ?? new Map();
    if (relays.has(callback)) return this;
    const relay = (event: { data?: unknown }) => {
      if (once) this.off(type, callback);
      callback.call(this, event.data);
    };
    this.#relays.set(type, relays.set(callback, relay));
    this.addEventListener(type, relay);
    return this;
  }

  on(type: string, callback: Callback): this {
    return this.#listen(type, callback, false);
  }

  once(type: string, callback: Callback): this {
    return this.#listen(type, callback, true);
  }

  off(type: string, callback: Callback): this {
    this.removeEventListener(type, this.#relays.get(type)?.get(callback) ?? null);
    this.#relays.get(type)?.delete(callback);
    return this;
  }
}

export class MessageChannel {
  readonly port1 = new MessagePort(internal);
  readonly port2 = new MessagePort(internal);

  constructor() {
    entangle(this.port1, this.port2);
  }
}

/** For node:worker_threads. */
export function receiveMessageOnPort(port: MessagePort): { message: unknown } | undefined {
  const message = takeMessage(port);
  return message && { message: message.data };
}

Object.assign(MessagePort.prototype, {
  addListener: MessagePort.prototype.on,
  removeListener: MessagePort.prototype.off,
});
defineInterface(MessagePort, "MessagePort");
defineHandlers(MessagePort.prototype, "message", "messageerror");
defineInterface(MessageChannel, "MessageChannel");
