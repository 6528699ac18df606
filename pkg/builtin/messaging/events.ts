import { Event, type EventInit } from "../dom/event-target.ts";
import { defineInterface, toUSVString } from "../dom/interface.ts";

type Readers = Record<string, (given: unknown) => unknown>;
type Fields<R extends Readers> = { readonly [K in keyof R]: ReturnType<R[K]> };

/** A kind of event with read-only fields, each made from the init's member by its reader. */
function eventClass<R extends Readers>(name: string, readers: R) {
  const keys = Object.keys(readers);
  class Detailed extends Event {
    readonly #fields: unknown[];

    static {
      keys.forEach((key, index) => {
        Object.defineProperty(Detailed.prototype, key, {
          configurable: true,
          get(this: Detailed) {
            return this.#fields[index];
          },
        });
      });
    }

    constructor(...args: [type: string, init?: EventInit & Record<string, unknown>]) {
      super(...args);
      this.#fields = keys.map((key) => readers[key](args[1]?.[key]));
    }
  }
  Object.defineProperty(Detailed, "name", { value: name });
  defineInterface(Detailed, name, ["type", ...keys] as (keyof Detailed)[]);
  return Detailed as unknown as new (
    type: string,
    init?: EventInit & Partial<Fields<R>>,
  ) => Event & Fields<R>;
}

const text = (given: unknown = "") => toUSVString(given);
const count = (given: unknown) => Number(given) >>> 0;
const anything = (given: unknown = null) => given;

export const MessageEvent = eventClass("MessageEvent", {
  data: anything,
  origin: text,
  lastEventId: text,
  source: anything,
  ports: (given: unknown = []): readonly unknown[] => Object.freeze([...(given as Iterable<unknown>)]),
});

export const CloseEvent = eventClass("CloseEvent", { wasClean: Boolean, code: count, reason: text });

export const ErrorEvent = eventClass("ErrorEvent", {
  message: text,
  filename: text,
  lineno: count,
  colno: count,
  error: (given: unknown) => given,
});
