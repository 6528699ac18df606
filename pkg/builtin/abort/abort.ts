import { defineHandlers, Event, type EventHandler, EventTarget, fire } from "../dom/event-target.ts";
import { defineInterface, internal, refuseGuests } from "../dom/interface.ts";
import { invalidArgType, validateInteger } from "../errors/errors.ts";

function exception(message: string, name: string): Error {
  const { DOMException } = require("../dom/exception.ts") as typeof import("../dom/exception.ts");
  return new DOMException(message, name);
}

/** Own properties, so that a diff shows how two signals differ. */
const ownAborted = Symbol("aborted");
const ownReason = Symbol("reason");

let abort: (signal: AbortSignal, reason: unknown) => void;

export class AbortSignal extends EventTarget {
  declare onabort: EventHandler;
  declare [ownAborted]: boolean;
  declare [ownReason]: unknown;
  /** For a signal made by `any`: the signals that it follows, none of which follows another. */
  #sources: Set<AbortSignal> | undefined;
  #followers: Set<AbortSignal> | undefined;

  static {
    abort = (signal, given) => {
      if (signal[ownAborted]) return;
      const reason = given === undefined ? exception("This operation was aborted", "AbortError") : given;
      const all = [signal, ...(signal.#followers ?? [])];
      for (const each of all) {
        each[ownAborted] = true;
        each[ownReason] = reason;
        for (const source of each.#sources ?? []) source.#followers?.delete(each);
      }
      for (const each of all) fire(each, new Event("abort"));
    };
  }

  constructor(key: unknown = undefined) {
    refuseGuests(key);
    super();
    this[ownAborted] = false;
    this[ownReason] = undefined;
  }

  static abort(reason: unknown = undefined): AbortSignal {
    const signal = new AbortSignal(internal);
    abort(signal, reason);
    return signal;
  }

  static timeout(delay: number): AbortSignal {
    validateInteger(delay, "delay", 0, 2 ** 32 - 1);
    const { setTimeout } = require("../timers/timers.ts") as typeof import("../timers/timers.ts");
    const signal = new AbortSignal(internal);
    const expire = () => abort(signal, exception("The operation was aborted due to timeout", "TimeoutError"));
    setTimeout(expire, delay).unref();
    return signal;
  }

  static any(signals: Iterable<AbortSignal>): AbortSignal {
    if (typeof signals?.[Symbol.iterator] !== "function") throw invalidArgType("signals", "Array", signals);
    const given = [...signals];
    given.forEach((each, i) => {
      if (!(#sources in Object(each))) throw invalidArgType(`signals[${i}]`, "AbortSignal", each);
    });
    const over = given.find((each) => each[ownAborted]);
    if (over) return AbortSignal.abort(over[ownReason]);
    const signal = new AbortSignal(internal);
    signal.#sources = new Set(given.flatMap((each) => [...(each.#sources ?? [each])]));
    for (const source of signal.#sources) {
      source.#followers ??= new Set();
      source.#followers.add(signal);
    }
    return signal;
  }

  get aborted(): boolean {
    return this[ownAborted];
  }

  get reason(): unknown {
    return this[ownReason];
  }

  throwIfAborted(): void {
    if (this[ownAborted]) throw this[ownReason];
  }
}

export class AbortController {
  readonly #signal = new AbortSignal(internal);

  get signal(): AbortSignal {
    return this.#signal;
  }

  abort(reason: unknown = undefined): void {
    abort(this.#signal, reason);
  }
}

defineInterface(AbortSignal, "AbortSignal", ["aborted"]);
defineHandlers(AbortSignal.prototype, "abort");
defineInterface(AbortController, "AbortController", ["signal"]);
