// `mock` and `t.mock`: spies on functions, methods, accessors and properties.

import {
  type AnyFunction,
  invalidArgType,
  invalidArgValue,
  notSupported,
  validateBoolean,
  validateFunction,
  validateInteger,
  validateObject,
} from "../../builtin/errors/errors.ts";
import type { MockTimers } from "./mock-timers.ts";

// Taken at load, because any of them may be the next thing that is mocked.
const { apply, construct, get, getOwnPropertyDescriptor, getPrototypeOf } = Reflect;
const { defineProperty } = Object;
const NativeError = Error;
const NativeProxy = Proxy;

type Key = string | symbol;
type Slot = "value" | "get" | "set";
type Options = { times?: number; getter?: boolean; setter?: boolean };
type Scripted<T> = Record<number, { value: T } | undefined>;

export interface Call {
  arguments: unknown[];
  error: unknown;
  result: unknown;
  stack: Error;
  target: unknown;
  this: unknown;
}

const bare = <T extends object>(fields: T): T => ({ __proto__: null, ...fields });
const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

/** Takes the value that was scripted for one use, if there is one. */
function take<T>(scripted: Scripted<T>, index: number, otherwise: T): T {
  const entry = scripted[index];
  delete scripted[index];
  return entry ? entry.value : otherwise;
}

function script<T>(scripted: Scripted<T>, next: number, index: number | undefined, name: string, value: T): void {
  validateInteger(index ?? next, name, next);
  scripted[index ?? next] = { value };
}

function withMock<T extends object>(target: T, context: object, traps?: ProxyHandler<T>): T {
  return new NativeProxy(target, {
    ...traps,
    get: (_, key, self) => (key === "mock" ? context : get(target, key, self)),
  });
}

let spyOn: (context: MockFunctionContext, original: AnyFunction) => AnyFunction;

export class MockFunctionContext {
  #calls: Call[] = [];
  #once: Scripted<AnyFunction> = bare({});
  #implementation: AnyFunction;
  #times: number;
  #restore: () => void;

  constructor(implementation: AnyFunction, times: number, restore: () => void) {
    this.#implementation = implementation;
    this.#times = times;
    this.#restore = restore;
  }

  static {
    spyOn = (context, original) =>
      withMock(original, context, {
        apply: (_, self, args) => context.#call(self, args),
        construct: (target, args, newTarget) =>
          context.#call(undefined, args, target, newTarget as AnyFunction) as object,
      });
  }

  #call(self: unknown, args: unknown[], target?: AnyFunction, newTarget?: AnyFunction): unknown {
    const fn = take(this.#once, this.#calls.length, this.#implementation);
    if (this.#calls.length + 1 === this.#times) this.#restore();
    const stack = new NativeError();
    const call: Call = bare({ arguments: args, error: undefined, result: undefined, stack, target, this: self });
    try {
      call.result = target ? construct(fn, args, newTarget) : apply(fn, self, args);
      if (target) call.this = call.result;
      return call.result;
    } catch (error) {
      call.error = error;
      throw error;
    } finally {
      this.#calls[this.#calls.length] = call;
    }
  }

  get calls(): Call[] {
    return [...this.#calls];
  }

  callCount(): number {
    return this.#calls.length;
  }

  resetCalls(): void {
    this.#calls = [];
  }

  restore(): void {
    this.#restore();
  }

  mockImplementation(implementation: AnyFunction): void {
    validateFunction(implementation, "implementation");
    this.#implementation = implementation;
  }

  mockImplementationOnce(implementation: AnyFunction, onCall?: number): void {
    validateFunction(implementation, "implementation");
    script(this.#once, this.#calls.length, onCall, "onCall", implementation);
  }

  mockReturnValue(value: unknown): void {
    this.#implementation = function returns() {
      return value;
    };
  }

  mockThrownValue(value: unknown): void {
    this.#implementation = function throws() {
      throw value;
    };
  }

  mockResolvedValue(value: unknown): void {
    this.#implementation = async () => value;
  }

  mockRejectedValue(reason: unknown): void {
    this.#implementation = () => Promise.reject(reason);
  }
}

class MockPropertyContext {
  #accesses: { type: "get" | "set"; value: unknown; stack: Error }[] = [];
  #once: Scripted<unknown> = bare({});
  #object: object;
  #key: Key;
  #original: PropertyDescriptor;
  #value: unknown;

  constructor(object: object, key: Key, value: unknown) {
    const original = getOwnPropertyDescriptor(object, key);
    if (!original) throw invalidArgValue("propertyName", key, "is not a property of the object");
    this.#object = object;
    this.#key = key;
    this.#original = original;
    this.#value = value;
    defineProperty(object, key, {
      get: () => this.#access("get", this.#value),
      set: (next) => this.mockImplementation(next),
    });
  }

  #access(type: "get" | "set", usual: unknown): unknown {
    const value = take(this.#once, this.#accesses.length, usual);
    this.#accesses[this.#accesses.length] = bare({ type, value, stack: new NativeError() });
    return value;
  }

  get accesses(): object[] {
    return [...this.#accesses];
  }

  accessCount(): number {
    return this.#accesses.length;
  }

  resetAccesses(): void {
    this.#accesses = [];
  }

  mockImplementation(value: unknown): void {
    if (!this.#original.writable) throw invalidArgValue("propertyName", this.#key, "cannot be set");
    this.#value = this.#access("set", value);
  }

  mockImplementationOnce(value: unknown, onAccess?: number): void {
    script(this.#once, this.#accesses.length, onAccess, "onAccess", value);
  }

  restore(): void {
    defineProperty(this.#object, this.#key, this.#original);
  }
}

function timesOf(options: unknown): number {
  validateObject(options, "options");
  const { times = Number.POSITIVE_INFINITY } = options as Options;
  if (times !== Number.POSITIVE_INFINITY) validateInteger(times, "options.times", 1);
  return times;
}

function validateKey(key: unknown, name: string): asserts key is Key {
  if (typeof key !== "string" && typeof key !== "symbol") throw invalidArgType(name, ["string", "symbol"], key);
}

function slotOf({ getter, setter }: Options, forced: Slot | undefined): Slot {
  const wanted = { getter: getter ?? forced === "get", setter: setter ?? forced === "set" };
  validateBoolean(wanted.getter, "options.getter");
  validateBoolean(wanted.setter, "options.setter");
  if (wanted.getter && wanted.setter)
    throw invalidArgValue("options.setter", true, "cannot be used with 'options.getter'");
  const slot = wanted.getter ? "get" : wanted.setter ? "set" : "value";
  if (forced && slot !== forced) throw invalidArgValue(`options.${forced}ter`, false, "cannot be false");
  return slot;
}

function inheritedDescriptor(object: object | null, key: Key): PropertyDescriptor | undefined {
  return object
    ? (getOwnPropertyDescriptor(object, key) ?? inheritedDescriptor(getPrototypeOf(object), key))
    : undefined;
}

export class MockTracker {
  #contexts: { restore(): void }[] = [];
  #timers: MockTimers | undefined;

  get timers(): MockTimers {
    this.#timers ??= new (require("./mock-timers.ts") as typeof import("./mock-timers.ts")).MockTimers();
    return this.#timers;
  }

  fn(first?: unknown, second?: unknown, third: unknown = {}): AnyFunction {
    const times = timesOf(isObject(first) ? first : isObject(second) ? second : third);
    // biome-ignore lint/complexity/useArrowFunction: the default must also work with `new`
    const original = first === undefined || isObject(first) ? function () {} : first;
    const implementation = second === undefined || isObject(first) || isObject(second) ? original : second;
    validateFunction(original, "original");
    validateFunction(implementation, "implementation");
    const restore = () => context.mockImplementation(original);
    const context: MockFunctionContext = this.#track(new MockFunctionContext(implementation, times, restore));
    return spyOn(context, original);
  }

  method(object: object, name: Key, implementation?: unknown, options?: unknown): AnyFunction {
    return this.#replace(object, name, implementation, options);
  }

  getter(object: object, name: Key, implementation?: unknown, options?: unknown): AnyFunction {
    return this.#replace(object, name, implementation, options, "get");
  }

  setter(object: object, name: Key, implementation?: unknown, options?: unknown): AnyFunction {
    return this.#replace(object, name, implementation, options, "set");
  }

  #replace(object: object, name: Key, implementation: unknown, options: unknown = {}, forced?: Slot): AnyFunction {
    if (isObject(implementation)) return this.#replace(object, name, undefined, implementation, forced);
    validateKey(name, "methodName");
    if (typeof object !== "function") validateObject(object, "object");
    if (implementation !== undefined) validateFunction(implementation, "implementation");
    const times = timesOf(options);
    const slot = slotOf(options as Options, forced);
    const descriptor = inheritedDescriptor(object, name);
    const original = descriptor?.[slot];
    if (!descriptor || typeof original !== "function")
      throw invalidArgValue("methodName", original, "must be a method");

    const restore = () => defineProperty(object, name, descriptor);
    const context = new MockFunctionContext(implementation ?? original, times, restore);
    const spy = spyOn(context, original);
    defineProperty(object, name, { ...descriptor, [slot]: spy });
    this.#track(context);
    return spy;
  }

  property(object: object, name: Key, ...value: unknown[]): object {
    validateObject(object, "object");
    validateKey(name, "propertyName");
    return withMock(
      object,
      this.#track(new MockPropertyContext(object, name, value.length ? value[0] : get(object, name))),
    );
  }

  module(): never {
    throw notSupported("mock.module()");
  }

  #track<C extends { restore(): void }>(context: C): C {
    this.#contexts[this.#contexts.length] = context;
    return context;
  }

  /** Newest first, so that something mocked twice gets its real value back. */
  restoreAll(): void {
    for (let i = this.#contexts.length - 1; i >= 0; i--) this.#contexts[i].restore();
  }

  reset(): void {
    this.restoreAll();
    this.#timers?.reset();
    this.#contexts = [];
  }
}
