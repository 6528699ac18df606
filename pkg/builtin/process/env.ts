// `process.env`: a view of the file's own variables, each access judged in Go.

import { envNames, getEnv, setEnv } from "ops:process";
import { nodeError } from "../errors/errors.ts";

type Variables = Record<string, string | undefined>;

/** The language and JSON.stringify look these up on any object; that is no attempt to read a variable. */
function isProtocol(name: string): boolean {
  return name in Object.prototype || name === "toJSON" || name === "then";
}

function read(name: string | symbol): string | undefined {
  if (typeof name === "symbol" || (isProtocol(name) && !envNames().includes(name))) return undefined;
  return getEnv(name) ?? undefined;
}

function write(name: string | symbol, value: unknown): true {
  const text = `${value}`;
  if (`${name as string}` !== "") setEnv(name as string, text);
  return true;
}

function copy(): Variables {
  return Object.fromEntries(envNames().map((name) => [name, read(name)]));
}

// Inspection looks through a proxy at its target.
const target = Object.defineProperty({}, Symbol.for("nodejs.util.inspect.custom"), { value: copy, configurable: true });

export const env: Variables = new Proxy(target, {
  get: (self, name) => read(name) ?? Reflect.get(self, name),
  has: (self, name) => read(name) !== undefined || name in self,
  set: (_, name, value) => write(name, value),
  ownKeys: () => envNames(),
  preventExtensions: () => false,
  deleteProperty(_, name) {
    if (typeof name === "string") setEnv(name, undefined);
    return true;
  },
  getOwnPropertyDescriptor(_, name) {
    const value = read(name);
    return value === undefined ? undefined : { value, writable: true, enumerable: true, configurable: true };
  },
  defineProperty(_, name, { value, writable, enumerable, configurable }) {
    if (writable && enumerable && configurable) return write(name, value);
    const message = "'process.env' only accepts a configurable, writable, and enumerable data descriptor";
    throw nodeError(TypeError, "ERR_INVALID_OBJECT_DEFINE_PROPERTY", message);
  },
});
