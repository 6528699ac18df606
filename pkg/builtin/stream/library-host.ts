// All that readable-stream takes from Node's modules. The bundler points its imports here, so that
// a stream does not load `process`, Blob and AbortController along with it.

import { Buffer } from "../buffer/buffer.ts";
import { hooks, nextTick } from "../core/core.ts";
import { type AnyFunction, nodeError, type Signal } from "../errors/errors.ts";
import { EventEmitter } from "../events/emitter.ts";

const aborting = () => require("../abort/abort.ts") as typeof import("../abort/abort.ts");

/** `pipe` only compares with these, and nobody has one before node:process has set its hooks. */
function standardStream(name: "stdout" | "stderr"): unknown {
  return hooks.lifecycle && (require("node:process") as Record<string, unknown>)[name];
}

export default {
  Buffer,
  EventEmitter,
  nextTick,
  nodeError,
  get stdout() {
    return standardStream("stdout");
  },
  get stderr() {
    return standardStream("stderr");
  },
  addAbortListener: (signal: Signal, listener: AnyFunction) =>
    (require("../events/node-events.ts") as typeof import("../events/node-events.ts")).addAbortListener(
      signal,
      listener,
    ),
  AbortController: function AbortController() {
    return new (aborting().AbortController)();
  },
  AbortSignal: { any: (signals: never[]) => aborting().AbortSignal.any(signals) },
  Blob: {
    [Symbol.hasInstance]: (value?: { [Symbol.toStringTag]?: string }) =>
      /^(Blob|File)$/.test(`${value?.[Symbol.toStringTag]}`),
  },
};
