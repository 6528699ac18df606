import { structuredCopy } from "natives";
import { needArguments } from "../dom/interface.ts";
import { invalidArgType } from "../errors/errors.ts";

export type Transfer = Iterable<object> | { transfer?: Iterable<object> } | null | undefined;

const uncloneable = new WeakSet<object>();

/** For node:worker_threads. */
export function markAsUncloneable(value: unknown): void {
  if (Object(value) === value) uncloneable.add(value as object);
}

function fail(message: string): Error {
  const { DOMException } = require("../dom/exception.ts") as typeof import("../dom/exception.ts");
  return new DOMException(message, "DataCloneError");
}

function tagOf(value: object): unknown {
  return (value as { [Symbol.toStringTag]?: unknown })[Symbol.toStringTag];
}

/** These keep their state in private fields, so a plain copy would be an empty object. */
const opaque =
  /^(?:URL|URLSearchParams|Headers|Request|Response|FormData|WebSocket|Message(?:Port|Channel)|\w+Stream)$/;

function clonePlatformObject(value: object): object | undefined {
  const tag = tagOf(value);
  if (uncloneable.has(value) || (typeof tag === "string" && opaque.test(tag))) {
    throw fail("Cannot clone object of unsupported type.");
  }
  if (tag === "Blob" || tag === "File") {
    const { Blob, File } = require("../blob/blob.ts") as typeof import("../blob/blob.ts");
    if (value instanceof File) return new File([value], value.name, value);
    if (value instanceof Blob) return value.slice(0, value.size, value.type);
  } else if (tag === "DOMException") {
    const { DOMException } = require("../dom/exception.ts") as typeof import("../dom/exception.ts");
    const { message, name, stack } = value as Error;
    return Object.assign(new DOMException(message, name), { stack });
  }
  return tag === "CryptoKey" ? value : undefined;
}

export function transferList(options: Transfer): object[] {
  if (options == null) return [];
  if (Object(options) !== options) throw invalidArgType("options", "object", options);
  return [...(Symbol.iterator in options ? options : (options.transfer ?? []))];
}

/** Transferred ports and streams stay the same objects, since there is no other thread to move them to. */
export function cloneWith(value: unknown, transfer: object[]): unknown {
  if (new Set(transfer).size < transfer.length) throw fail("Transfer list contains a duplicate");
  const buffers = transfer.filter((item) => item instanceof ArrayBuffer);
  const moved = transfer.filter((item) =>
    /^MessagePort$|^(?:Readable|Writable|Transform)Stream$/.test(`${tagOf(item)}`),
  );
  if (buffers.length + moved.length < transfer.length) throw fail("Found invalid object in transferList");
  const cloneHost = (object: object) => (moved.includes(object) ? object : clonePlatformObject(object));
  // V8 never asks about an error, and V8 10.9 about nothing.
  const root = typeof value === "object" && value !== null && buffers.length === 0 ? cloneHost(value) : undefined;
  return root ?? structuredCopy(value, buffers, fail, cloneHost);
}

export function structuredClone<T>(...args: [value: T, options?: { transfer?: Iterable<object> }]): T {
  needArguments(args.length, "value");
  return cloneWith(args[0], transferList(args[1])) as T;
}
