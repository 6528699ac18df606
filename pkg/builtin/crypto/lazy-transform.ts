// Hashes and ciphers are streams, but few are used so, and node:stream is slow to load.

import type { Transform, TransformOptions } from "../stream/node-stream.ts";

const optionsKey = Symbol("options");

function LazyBase(this: { [optionsKey]?: TransformOptions }, options?: TransformOptions): void {
  if (options) Object.defineProperty(this, optionsKey, { value: options });
}

function load(): typeof Transform {
  const { Transform } = require("../stream/node-stream.ts") as typeof import("../stream/node-stream.ts");
  Object.setPrototypeOf(LazyBase.prototype, Transform.prototype);
  return Transform;
}

for (const state of ["_readableState", "_writableState"]) {
  Object.defineProperty(LazyBase.prototype, state, {
    get() {
      if (Object.hasOwn(this, "constructor")) return undefined; // a prototype
      for (const own of ["_readableState", "_writableState"]) {
        Object.defineProperty(this, own, { value: undefined, writable: true, enumerable: true, configurable: true });
      }
      Reflect.apply(load(), this, [{ ...this[optionsKey], decodeStrings: false }]);
      return this[state];
    },
  });
}

// Stands in for Transform.prototype until something is looked for there.
Object.setPrototypeOf(
  LazyBase.prototype,
  new Proxy(
    {},
    {
      get: (_, key, receiver) => Reflect.get(load().prototype, key, receiver),
      has: (_, key) => key in load().prototype,
      getPrototypeOf: () => load().prototype,
    },
  ),
);

export const LazyTransform = LazyBase as unknown as typeof Transform;
