import { nextTick } from "../core/core.ts";
import { type AnyFunction, invalidArgType, validateFunction } from "../errors/errors.ts";

type Name = string | symbol;
type Subscriber = (message: unknown, name: Name) => void;

interface Store {
  run<R>(value: unknown, fn: () => R): R;
}

/** A subscriber's fault must not reach the publisher. */
function throwLater(error: unknown): void {
  nextTick(() => {
    throw error;
  });
}

export class Channel {
  /** Replaced on each change, so that one made while publishing takes effect afterwards. */
  #subscribers: readonly Subscriber[] = [];
  readonly #stores = new Map<Store, AnyFunction | undefined>();

  constructor(readonly name: Name) {}

  get hasSubscribers(): boolean {
    return this.#subscribers.length > 0 || this.#stores.size > 0;
  }

  subscribe(subscriber: Subscriber): void {
    validateFunction(subscriber, "subscription");
    this.#subscribers = [...this.#subscribers, subscriber];
  }

  unsubscribe(subscriber: Subscriber): boolean {
    const at = this.#subscribers.indexOf(subscriber);
    this.#subscribers = this.#subscribers.filter((_, i) => i !== at);
    return at >= 0;
  }

  bindStore(store: Store, transform?: AnyFunction): void {
    this.#stores.set(store, transform);
  }

  unbindStore(store: Store): boolean {
    return this.#stores.delete(store);
  }

  publish(message: unknown): void {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        throwLater(error);
      }
    }
  }

  runStores(message: unknown, fn: AnyFunction, self?: unknown, ...args: unknown[]): unknown {
    let run = (): unknown => {
      this.publish(message);
      return Reflect.apply(fn, self, args);
    };
    for (const [store, transform] of this.#stores) {
      const inner = run;
      run = () => {
        let value = message;
        try {
          if (transform) value = transform(message);
        } catch (error) {
          throwLater(error);
          return inner();
        }
        return store.run(value, inner);
      };
    }
    return run();
  }
}

const channels = new Map<Name, Channel>();

export function channel(name: Name): Channel {
  if (typeof name !== "string" && typeof name !== "symbol") throw invalidArgType("channel", ["string", "symbol"], name);
  if (!channels.has(name)) channels.set(name, new Channel(name));
  return channels.get(name) as Channel;
}
