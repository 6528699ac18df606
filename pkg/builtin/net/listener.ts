import * as ops from "ops:net";
import { listening } from "../core/core.ts";
import { setTimeout } from "../timers/timers.ts";
import { Watched } from "./watched.ts";

/** This isolate's listeners, by port. */
const listeners = new Map<number, Listener>();

/** Connections that the system completes before they are accepted, on any system. */
const safeBacklog = 100;

export class Listener extends Watched {
  #accepted: (error: Error | null, opened?: ops.Opened) => void;
  /** Connections from this isolate that have not been accepted yet. */
  #expected = 0;

  constructor(opened: ops.Opened, accepted: (error: Error | null, opened?: ops.Opened) => void) {
    super(opened);
    this.#accepted = accepted;
    this.reading = true;
    this.watchSoon();
    listeners.set(this.local.port, this);
  }

  /** Whether a connection to this address is sure to complete at once. If so, it is expected now. */
  static expect(address: string, port: number): boolean {
    const listener = listeners.get(port);
    if (!listener || listener.#expected >= safeBacklog) return false;
    const own = listener.local.address;
    if (address !== own && !(address === "127.0.0.1" && (own === "::" || own === "0.0.0.0"))) return false;
    listener.#expected++;
    listener.readSoon();
    return true;
  }

  protected read(): void {
    let opened: ops.Opened | null | undefined;
    try {
      opened = ops.accept(this.id);
    } catch (error) {
      // Such as EMFILE, which an immediate retry would only meet again.
      setTimeout(() => this.readSoon(), 100);
      this.#accepted(error as Error);
      return;
    }
    const queued = this.#expected;
    this.#expected = opened ? Math.max(queued - 1, 0) : 0;
    if (opened) this.foreign = queued === 0;
    if (opened && queued !== 1) this.readSoon();
    else this.watchSoon();
    if (opened) this.#accepted(null, opened);
  }

  override watch(): void {
    super.watch();
    listening(this.waiting as Promise<void>);
  }

  override close(): void {
    if (listeners.get(this.local.port) === this) listeners.delete(this.local.port);
    super.close(false);
  }
}
