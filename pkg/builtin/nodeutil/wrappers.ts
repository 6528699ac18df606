// The parts of node:util that wrap a function or a class.

import { nextTick } from "../core/core.ts";
import {
  type AnyFunction,
  emitWarning,
  invalidArgType,
  nodeError,
  validateFunction,
  validateString,
} from "../errors/errors.ts";

const custom = Symbol.for("nodejs.util.promisify.custom");

export function promisify(original: AnyFunction & { [custom]?: AnyFunction }): AnyFunction {
  validateFunction(original, "original");
  const own = original[custom];
  if (own) validateFunction(own, "util.promisify.custom");
  function promised(this: unknown, ...args: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      original.call(this, ...args, (error: unknown, value: unknown) => (error ? reject(error) : resolve(value)));
    });
  }
  if (!own) {
    Object.setPrototypeOf(promised, Object.getPrototypeOf(original));
    Object.defineProperties(promised, Object.getOwnPropertyDescriptors(original));
  }
  return Object.defineProperty(own || promised, custom, { value: own || promised, configurable: true });
}
promisify.custom = custom;

export function callbackify(original: AnyFunction): AnyFunction {
  validateFunction(original, "original");
  function callbackified(this: unknown, ...args: unknown[]): void {
    const last = args.pop();
    validateFunction(last, "last argument");
    const callback = last.bind(this);
    const falsy = (reason: unknown) =>
      Object.assign(nodeError(Error, "ERR_FALSY_VALUE_REJECTION", "Promise was rejected with falsy value"), { reason });
    original.apply(this, args).then(
      (value: unknown) => nextTick(callback, null, value),
      (reason: unknown) => nextTick(callback, reason || falsy(reason)),
    );
  }
  return Object.defineProperties(callbackified, {
    ...Object.getOwnPropertyDescriptors(original),
    length: { value: original.length + 1 },
    name: { value: `${original.name}Callbackified` },
  });
}

export function inherits(child: { prototype: object }, parent: { prototype: object }): void {
  if (child == null) throw invalidArgType("ctor", "Function", child);
  if (parent == null) throw invalidArgType("superCtor", "Function", parent);
  if (parent.prototype === undefined) throw invalidArgType("superCtor.prototype", "Object", parent.prototype);
  Object.defineProperty(child, "super_", { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(child.prototype, parent.prototype);
}

const warnedCodes = new Set<unknown>();

export function deprecate(
  fn: AnyFunction,
  message: string,
  code?: string,
  options?: { modifyPrototype?: boolean },
): AnyFunction {
  if (code !== undefined) validateString(code, "code");
  function deprecated(this: unknown, ...args: unknown[]): unknown {
    if (!warnedCodes.has(code ?? deprecated)) {
      warnedCodes.add(code ?? deprecated);
      emitWarning(message, "DeprecationWarning", code);
    }
    return new.target ? Reflect.construct(fn, args, new.target) : fn.apply(this, args);
  }
  if (options?.modifyPrototype === false) return deprecated;
  if (fn.prototype) deprecated.prototype = fn.prototype;
  return Object.defineProperty(Object.setPrototypeOf(deprecated, fn), "length", { value: fn.length });
}
