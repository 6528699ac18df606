// Loads avril's own modules, each once.

import * as ops from "ops:modules";
import { moduleFunction } from "natives";
import { apply, NativeError, table } from "./intrinsics.ts";

// Every builtin's function receives these, after its `$require`.
declare const $native: unknown;
declare const $call: unknown;

type Exports = Record<string, unknown>;

const { keys, getOwnPropertyDescriptor, hasOwn } = Object;
const loaded = table<Exports | null>();

export function boot(core: Exports): void {
  loaded["core/core"] = core;
}

function requireBuiltin(name: string): Exports {
  const known = loaded[name];
  if (known) return known;
  if (known === null) throw new NativeError(`internal error in avril: ${name} is needed while it loads`);
  let exports: Exports | undefined;
  loaded[name] = null;
  try {
    exports = moduleFunction(ops.compileBuiltin(name))(requireBuiltin, $native, $call) as Exports;
    return exports;
  } finally {
    loaded[name] = exports;
  }
}

export function invoke(script: string, name: string, ...args: unknown[]): unknown {
  return apply(requireBuiltin(script)[name] as () => unknown, undefined, args);
}

export function loadGlobal(name: string): unknown {
  return requireBuiltin(ops.globalScript(name))[name];
}

/** What `require` gives for the published module that is this script. */
export function publicValue(script: string): unknown {
  const exports = requireBuiltin(script);
  return hasOwn(exports, "default") ? exports.default : exports;
}

/** A published module's export names, each with whether reading it runs a getter. */
export function builtinNames(script: string): Record<string, boolean | undefined> {
  const value = publicValue(script) as Exports;
  const own = keys(value);
  const names = table<boolean>();
  for (let i = 0; i < own.length; i++) names[own[i]] = !!getOwnPropertyDescriptor(value, own[i])?.get;
  if (value !== loaded[script]) names.default = false;
  return names;
}
