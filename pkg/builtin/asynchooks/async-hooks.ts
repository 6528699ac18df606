// AsyncLocalStorage and AsyncResource, on the context that V8 carries across awaits.

import { type Context, getContext, runInContext, setContext } from "../core/core.ts";
import { type AnyFunction, notSupported, validateFunction, validateObject, validateString } from "../errors/errors.ts";

/** The key, among the stores, of the AsyncResource whose scope is running. */
const resourceKey = {};
const topResource = {};
let lastId = 1;

function withStore(context: Context | undefined, key: object, store: unknown): Context {
  return { ...context, stores: new Map(context?.stores).set(key, store) };
}

function runningResource(): AsyncResource | undefined {
  return getContext()?.stores?.get(resourceKey) as AsyncResource | undefined;
}

const executionAsyncId = (): number => runningResource()?.asyncId() ?? 1;

// Libraries written in ES5 copy and extend instances, which private fields would not survive.
const scope = Symbol("scope");
const ids = Symbol("ids");

export class AsyncResource {
  private [scope]: Context | undefined;
  private [ids]: [own: number, trigger: number];

  constructor(type: string, options?: number | { triggerAsyncId?: number }) {
    validateString(type, "type");
    this[ids] = [++lastId, (typeof options === "number" ? options : options?.triggerAsyncId) ?? executionAsyncId()];
    this[scope] = withStore(getContext(), resourceKey, this);
  }

  runInAsyncScope<R>(fn: (...args: never[]) => R, self?: unknown, ...args: unknown[]): R {
    return runInContext(this[scope], fn, self, args as never[]);
  }

  bind(fn: AnyFunction, fixedThis?: unknown): AnyFunction {
    validateFunction(fn, "fn");
    const resource = this;
    function bound(this: unknown, ...args: unknown[]): unknown {
      return resource.runInAsyncScope(fn, fixedThis === undefined ? this : fixedThis, ...args);
    }
    return Object.defineProperty(bound, "length", { value: fn.length });
  }

  /** Only hooks would hear of it, and none can be enabled. */
  emitDestroy(): this {
    return this;
  }

  asyncId(): number {
    return this[ids][0];
  }

  triggerAsyncId(): number {
    return this[ids][1];
  }

  static bind(fn: AnyFunction, type?: string, fixedThis?: unknown): AnyFunction {
    return new AsyncResource(type || fn?.name || "bound-anonymous-fn").bind(fn, fixedThis);
  }
}

export class AsyncLocalStorage<T = unknown> {
  /** `disable` replaces it, which orphans every store made so far. */
  #key = {};
  readonly #fallback: T | undefined;
  readonly #name: string;

  constructor(options: { defaultValue?: T; name?: string } = {}) {
    validateObject(options, "options");
    this.#fallback = options.defaultValue;
    this.#name = `${options.name ?? ""}`;
  }

  get name(): string {
    return this.#name;
  }

  getStore(): T | undefined {
    const stores = getContext()?.stores;
    return stores?.has(this.#key) ? (stores.get(this.#key) as T) : this.#fallback;
  }

  run<R>(store: T | undefined, fn: (...args: never[]) => R, ...args: unknown[]): R {
    return runInContext(withStore(getContext(), this.#key, store), fn, null, args as never[]);
  }

  exit<R>(fn: (...args: never[]) => R, ...args: unknown[]): R {
    return this.run(undefined, fn, ...args);
  }

  enterWith(store: T | undefined): void {
    setContext(withStore(getContext(), this.#key, store));
  }

  withScope(store: T): Disposable & { dispose(): void } {
    const outer = this.getStore();
    let open = true;
    this.enterWith(store);
    const dispose = () => {
      if (open) this.enterWith(outer);
      open = false;
    };
    return { dispose, [Symbol.dispose]: dispose };
  }

  disable(): void {
    this.#key = {};
  }

  static bind(fn: AnyFunction): AnyFunction {
    return AsyncResource.bind(fn);
  }

  static snapshot(): AnyFunction {
    return AsyncResource.bind((fn: AnyFunction, ...args: unknown[]) => fn(...args));
  }
}

export default {
  AsyncLocalStorage,
  AsyncResource,
  executionAsyncId,
  triggerAsyncId: (): number => runningResource()?.triggerAsyncId() ?? 0,
  executionAsyncResource: (): object => runningResource() ?? topResource,
  asyncWrapProviders: Object.freeze({ __proto__: null, NONE: 0 }),
  /** Libraries create a hook while they load, and enable it only on demand. */
  createHook: () => ({
    enable(): never {
      throw notSupported("Enabling a hook of async_hooks.createHook");
    },
    disable() {
      return this;
    },
  }),
};
