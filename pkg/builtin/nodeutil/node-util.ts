// node:util. Most programs want `inherits` or `promisify` alone, so the rest loads on first use.

import {
  type AnyFunction,
  type Signal,
  unsupportedMembers,
  validateAbortSignal,
  validateObject,
  validateString,
} from "../errors/errors.ts";
import { withLazy } from "../errors/lazy.ts";
import type { InspectOptions } from "../inspect/inspect.ts";
import { callbackify, deprecate, inherits, promisify } from "./wrappers.ts";

const inspecting = () => require("../inspect/inspect.ts") as typeof import("../inspect/inspect.ts");
const comparing = () => require("../assert/deep-equal.ts") as typeof import("../assert/deep-equal.ts");
const encoding = () => require("../encoding/encoding.ts") as typeof import("../encoding/encoding.ts");
const mime = () => require("./mime.ts") as typeof import("./mime.ts");
const system = () => require("./system.ts") as typeof import("./system.ts");
const terminal = () => require("./terminal.ts") as typeof import("./terminal.ts");

function debuglog(section: string, ready?: (log: AnyFunction) => void): AnyFunction {
  let chosen: (AnyFunction & { enabled: boolean }) | undefined;
  function log(...args: unknown[]): void {
    if (!chosen) {
      chosen = terminal().debugLogger(section);
      if (typeof ready === "function") ready(chosen);
    }
    chosen(...args);
  }
  return Object.defineProperty(log, "enabled", {
    get: () => (chosen ?? terminal().debugLogger(section)).enabled,
    enumerable: true,
  });
}

async function aborted(signal: Signal, resource: object): Promise<void> {
  validateAbortSignal(signal ?? null, "signal");
  if (Object(resource) !== resource) validateObject(resource, "resource");
  if (!signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve, { once: true }));
}

export default withLazy(
  {
    _extend: (target: object, source: unknown) => (typeof source === "object" ? Object.assign(target, source) : target),
    aborted,
    callbackify,
    debug: debuglog,
    debuglog,
    deprecate,
    inherits,
    promisify,
    isArray: Array.isArray,
    format: (...args: unknown[]) => inspecting().format(...args),
    formatWithOptions(options: InspectOptions, ...args: unknown[]): string {
      validateObject(options, "inspectOptions");
      return inspecting().formatWithOptions(options, ...args);
    },
    isDeepStrictEqual: (a: unknown, b: unknown, skipPrototype?: boolean) =>
      comparing().isDeepStrictEqual(a, b, skipPrototype),
    isPartialDeepStrictEqual: (a: unknown, b: unknown) => comparing().isPartialStrictEqual(a, b),
    markPromiseAsHandled: (promise: Promise<unknown>) => void promise.catch(() => {}),
    parseArgs: (config?: object) => (require("./parse-args.ts") as typeof import("./parse-args.ts")).parseArgs(config),
    styleText: (style: string | string[], text: string, options?: object) => terminal().styleText(style, text, options),
    stripVTControlCharacters(text: string): string {
      validateString(text, "str");
      return terminal().stripEscapes(text);
    },
    toUSVString: (value: unknown) => `${value}`.replace(/\p{Cs}/gu, "\ufffd"),
    convertProcessSignalToExitCode: (signal: string) => system().signalExitCode(signal),
    diff: (actual: string | string[], expected: string | string[]) => system().diff(actual, expected),
    getCallSites: function getCallSites(count?: number | object) {
      return system().callSites(typeof count === "number" ? count : 10, getCallSites);
    },
    getSystemErrorMap: () => system().systemErrors(),
    getSystemErrorName: (errno: number) => system().systemError(errno)[0],
    getSystemErrorMessage: (errno: number) => system().systemError(errno)[1],
    parseEnv: (content: string) => system().parseEnv(content),
    /** There is one thread, so any signal can be handed on. */
    transferableAbortSignal: (signal: Signal) => signal,
    transferableAbortController: () =>
      new (require("../abort/abort.ts") as typeof import("../abort/abort.ts")).AbortController(),
    ...unsupportedMembers("util", "debounce throttle setTraceSigInt"),
  },
  {
    inspect: () => inspecting().inspect,
    types: () => (require("./types.ts") as typeof import("./types.ts")).default,
    TextDecoder: () => encoding().TextDecoder,
    TextEncoder: () => encoding().TextEncoder,
    MIMEType: () => mime().MIMEType,
    MIMEParams: () => mime().MIMEParams,
  },
);
