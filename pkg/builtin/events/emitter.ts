// EventEmitter. Libraries read `_events`, `_eventsCount` and a once-wrapper's `listener`, so those keep Node's shape.

import { apply, nextTick } from "../core/core.ts";
import {
  type AnyFunction,
  emitWarning,
  nodeError,
  validateBoolean,
  validateFunction,
  validateNumber,
} from "../errors/errors.ts";

export type EventName = string | symbol;
export type Listener = AnyFunction & { listener?: AnyFunction };
type Table = Record<EventName, Listener | (Listener[] & { warned?: boolean }) | undefined>;

export interface EmitterOptions {
  captureRejections?: boolean | undefined;
}

export declare class Emitter {
  constructor(options?: EmitterOptions);
  _events: Table;
  _eventsCount: number;
  _maxListeners: number | undefined;
  on(type: EventName, listener: AnyFunction): this;
  addListener(type: EventName, listener: AnyFunction): this;
  prependListener(type: EventName, listener: AnyFunction): this;
  once(type: EventName, listener: AnyFunction): this;
  prependOnceListener(type: EventName, listener: AnyFunction): this;
  off(type: EventName, listener: AnyFunction): this;
  removeListener(type: EventName, listener: AnyFunction): this;
  removeAllListeners(type?: EventName): this;
  emit(type: EventName, ...args: unknown[]): boolean;
  listeners(type: EventName): AnyFunction[];
  rawListeners(type: EventName): AnyFunction[];
  listenerCount(type: EventName, listener?: AnyFunction): number;
  eventNames(): EventName[];
  setMaxListeners(count: number): this;
  getMaxListeners(): number;
  static defaultMaxListeners: number;
  static captureRejections: boolean;
  static readonly errorMonitor: symbol;
  static readonly captureRejectionSymbol: symbol;
  static init(this: Emitter, options?: EmitterOptions): void;
}

const capture = Symbol("kCapture");
const errorMonitor = Symbol("events.errorMonitor");
const rejectionHandler = Symbol.for("nodejs.rejection");
type Self = Emitter & { [capture]?: boolean; [rejectionHandler]?: AnyFunction };

let defaultMaxListeners = 10;

export type EventEmitter = Emitter;
/** A plain function, because `EventEmitter.call(this)` must work. */
export const EventEmitter = function (this: Emitter, options?: EmitterOptions) {
  (EventEmitter as unknown as typeof Emitter).init.call(this, options);
} as unknown as typeof Emitter;

const prototype = EventEmitter.prototype as Self;

function reset(self: Emitter): Table {
  self._events = { __proto__: null } as unknown as Table;
  self._eventsCount = 0;
  return self._events;
}

function maxListeners(self: Emitter): number {
  return self._maxListeners ?? defaultMaxListeners;
}

function add(self: Emitter, type: EventName, listener: Listener, first: boolean): void {
  validateFunction(listener, "listener");
  if ((self._events ?? reset(self)).newListener !== undefined) {
    self.emit("newListener", type, listener.listener ?? listener);
  }
  const events = self._events;
  let known = events[type];
  if (known === undefined) {
    events[type] = listener;
    self._eventsCount++;
    return;
  }
  if (typeof known === "function") known = events[type] = [known];
  if (first) known.unshift(listener);
  else known.push(listener);
  const limit = maxListeners(self);
  if (limit > 0 && known.length > limit && !known.warned) {
    known.warned = true;
    warnOfLeak(self, type, known.length, limit);
  }
}

function warnOfLeak(emitter: Emitter, type: EventName, count: number, limit: number): void {
  const message =
    `Possible EventEmitter memory leak detected. ${count} ${String(type)} listeners added to ` +
    `[${emitter.constructor?.name}]. MaxListeners is ${limit}. Use emitter.setMaxListeners() to increase limit`;
  emitWarning(Object.assign(new Error(message), { name: "MaxListenersExceededWarning", emitter, type, count }));
}

function onlyOnce(self: Emitter, type: EventName, listener: AnyFunction): Listener {
  validateFunction(listener, "listener");
  let fired = false;
  function onceWrapper(...args: unknown[]): unknown {
    if (fired) return;
    self.removeListener(type, onceWrapper);
    fired = true;
    return apply(listener, self, args);
  }
  onceWrapper.listener = listener;
  return onceWrapper;
}

function unhandled(error: unknown): unknown {
  if (error instanceof Error) return error;
  const { inspect } = require("../inspect/inspect.ts") as typeof import("../inspect/inspect.ts");
  const wrapper = nodeError(Error, "ERR_UNHANDLED_ERROR", `Unhandled error. (${inspect(error)})`);
  return Object.assign(wrapper, { context: error });
}

function watchRejection(self: Self, result: Partial<PromiseLike<unknown>>, type: EventName, args: unknown[]): void {
  if (typeof result.then !== "function") return;
  result.then(undefined, (error) =>
    nextTick(() => {
      if (typeof self[rejectionHandler] === "function") return self[rejectionHandler](error, type, ...args);
      // A rejecting "error" listener would otherwise be called for ever.
      self[capture] = false;
      try {
        self.emit("error", error);
      } finally {
        self[capture] = true;
      }
    }),
  );
}

function rawListeners(self: Emitter, type: EventName): Listener[] {
  const known = self._events?.[type];
  return known === undefined ? [] : typeof known === "function" ? [known] : known.slice();
}

function forget(self: Emitter, type: EventName): void {
  if (--self._eventsCount === 0) reset(self);
  else delete self._events[type];
}

const methods: Partial<Self> & ThisType<Self> = {
  _events: undefined,
  _eventsCount: 0,
  _maxListeners: undefined,
  setMaxListeners(count) {
    validateNumber(count, "setMaxListeners", 0);
    this._maxListeners = count;
    return this;
  },
  getMaxListeners() {
    return maxListeners(this);
  },
  emit(type, ...args) {
    const events: Table | undefined = this._events;
    if (type === "error") {
      if (events?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...args);
      if (events?.error === undefined) throw unhandled(args[0]);
    }
    const known = events?.[type];
    if (known === undefined) return false;
    if (typeof known === "function") {
      const result = apply(known, this, args);
      if (result != null && this[capture]) watchRejection(this, result, type, args);
      return true;
    }
    const snapshot = known.slice();
    for (let i = 0; i < snapshot.length; i++) {
      const result = apply(snapshot[i], this, args);
      if (result != null && this[capture]) watchRejection(this, result, type, args);
    }
    return true;
  },
  addListener(type, listener) {
    add(this, type, listener, false);
    return this;
  },
  prependListener(type, listener) {
    add(this, type, listener, true);
    return this;
  },
  once(type, listener) {
    this.on(type, onlyOnce(this, type, listener));
    return this;
  },
  prependOnceListener(type, listener) {
    this.prependListener(type, onlyOnce(this, type, listener));
    return this;
  },
  removeListener(type, listener) {
    validateFunction(listener, "listener");
    const events: Table | undefined = this._events;
    const known = events?.[type];
    if (known === undefined) return this;
    let removed: Listener;
    if (typeof known === "function") {
      if (known !== listener && known.listener !== listener) return this;
      removed = known;
      forget(this, type);
    } else {
      let at = known.length - 1;
      while (at >= 0 && known[at] !== listener && known[at].listener !== listener) at--;
      if (at < 0) return this;
      removed = known[at];
      for (; at + 1 < known.length; at++) known[at] = known[at + 1];
      known.pop();
      if (known.length === 1) events[type] = known[0];
    }
    if (events.removeListener !== undefined) this.emit("removeListener", type, removed.listener ?? removed);
    return this;
  },
  removeAllListeners(...types: EventName[]) {
    const events: Table | undefined = this._events;
    if (events === undefined) return this;
    const announce = events.removeListener !== undefined;
    if (types.length === 0) {
      if (announce) {
        for (const type of Reflect.ownKeys(events)) if (type !== "removeListener") this.removeAllListeners(type);
        this.removeAllListeners("removeListener");
      }
      reset(this);
    } else if (announce) {
      for (const listener of rawListeners(this, types[0]).reverse()) this.removeListener(types[0], listener);
    } else if (events[types[0]] !== undefined) {
      forget(this, types[0]);
    }
    return this;
  },
  listeners(type) {
    return rawListeners(this, type).map((listener) => listener.listener ?? listener);
  },
  rawListeners(type) {
    return rawListeners(this, type);
  },
  listenerCount(type, listener) {
    if (listener != null) {
      return rawListeners(this, type).filter((each) => each === listener || each.listener === listener).length;
    }
    const known = this._events?.[type];
    return known === undefined ? 0 : typeof known === "function" ? 1 : known.length;
  },
  eventNames() {
    return this._eventsCount > 0 ? Reflect.ownKeys(this._events) : [];
  },
};

// Enumerable, as mixins copy these with for-in.
Object.assign(prototype, methods, { on: methods.addListener, off: methods.removeListener });
Object.defineProperty(prototype, capture, { value: false, writable: true });

Object.defineProperties(
  EventEmitter,
  Object.getOwnPropertyDescriptors({
    EventEmitter,
    errorMonitor,
    captureRejectionSymbol: rejectionHandler,
    get defaultMaxListeners() {
      return defaultMaxListeners;
    },
    set defaultMaxListeners(count: number) {
      validateNumber(count, "defaultMaxListeners", 0);
      defaultMaxListeners = count;
    },
    get captureRejections() {
      return prototype[capture] as boolean;
    },
    set captureRejections(enabled: boolean) {
      validateBoolean(enabled, "EventEmitter.captureRejections");
      prototype[capture] = enabled;
    },
    init(this: Self, options?: EmitterOptions) {
      if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events) reset(this);
      this._maxListeners ||= undefined;
      if (options?.captureRejections) validateBoolean(options.captureRejections, "options.captureRejections");
      this[capture] = options?.captureRejections || prototype[capture];
    },
  }),
);
