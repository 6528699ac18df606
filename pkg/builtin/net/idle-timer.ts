import { now } from "natives";
import { type Context, getContext, runInContext } from "../core/core.ts";
import { clearTimeout, setTimeout, type Timeout } from "../timers/timers.ts";

/** A socket's timeout. HTTP moves it several times a request, so the timer is left to wake early and look. */
export class IdleTimer {
  #expire: () => void;
  #context: Context | undefined;
  #limit = 0;
  #due = 0;
  #timer: Timeout | undefined;
  #wakesAt = Number.POSITIVE_INFINITY;

  constructor(expire: () => void) {
    this.#expire = expire;
  }

  /** 0 turns it off. */
  set(milliseconds: number): void {
    this.#limit = Math.min(milliseconds, 2 ** 31 - 1);
    this.#context = getContext();
    this.touch();
  }

  touch(): void {
    if (this.#limit === 0) return;
    this.#due = now() + this.#limit;
    if (this.#due < this.#wakesAt) this.#arm();
  }

  stop(): void {
    this.#limit = 0;
    this.#wakesAt = Number.POSITIVE_INFINITY;
    clearTimeout(this.#timer);
  }

  #arm(): void {
    clearTimeout(this.#timer);
    this.#wakesAt = this.#due;
    this.#timer = setTimeout(() => this.#wake(), this.#due - now()).unref();
  }

  #wake(): void {
    this.#wakesAt = Number.POSITIVE_INFINITY;
    if (this.#limit === 0) return;
    if (now() < this.#due) this.#arm();
    else runInContext(this.#context, this.#expire, undefined, []);
  }
}
