// Takes each kind of object apart. A string result is the whole of an object with nothing inside.

import { ownNonIndexKeys, previewEntries, promiseDetails } from "natives";
import { Brand } from "../core/brand.enum.ts";
import { errorBase } from "./error.ts";
import { type EntryStyle, itemLimit, printArray, printBytes, printEntries, printTypedArray } from "./members.ts";
import { functionName, type Identity, isInstance, prefixOf } from "./naming.ts";
import type { Run, Shape } from "./options.ts";
import { printPrimitive } from "./primitives.ts";

type Keys = Shape["keys"];

const typedArrayPrototype = Object.getPrototypeOf(Uint8Array.prototype);
const isEnumerable = Object.prototype.propertyIsEnumerable;

function keysOf(value: object, brand: Brand, showHidden: boolean): Keys {
  if (brand === Brand.Array || brand === Brand.TypedArray || brand === Brand.BoxedString) {
    return ownNonIndexKeys(value, !showHidden);
  }
  if (showHidden) return Reflect.ownKeys(value);
  // Object.keys would read an export that may not be initialised yet.
  if (brand === Brand.ModuleNamespace) return Object.getOwnPropertyNames(value);
  const keys: Keys = Object.keys(value);
  for (const symbol of Object.getOwnPropertySymbols(value)) if (isEnumerable.call(value, symbol)) keys.push(symbol);
  return keys;
}

function braced(prefix: string, keys: Keys, items?: Shape["items"]): Shape {
  return { base: "", open: `${prefix}{`, close: "}", keys, items, list: undefined };
}

function labelled(run: Run, base: string, keys: Keys, style: string): Shape | string {
  return keys.length === 0 ? run.stylize(base, style) : { ...braced("", keys), base };
}

function listShape(prefix: string, list: ArrayLike<unknown>, keys: Keys, items: Shape["items"]): Shape {
  return { base: "", open: `${prefix}[`, close: "]", keys, items, list };
}

function collection(run: Run, value: object, isMap: boolean, identity: Identity, keys: Keys): Shape | string {
  const prototype = isMap ? Map.prototype : Set.prototype;
  const size: number = Reflect.get(prototype, "size", value);
  const prefix = prefixOf(identity, isMap ? "Map" : "Set", `(${size})`);
  if (size === 0 && keys.length === 0) return `${prefix}{}`;
  return braced(prefix, keys, (level) => {
    const flat: unknown[] = [];
    let room = itemLimit(run);
    for (const [key, item] of Reflect.apply(prototype.entries, value, [])) {
      if (room-- <= 0) break;
      if (isMap) flat.push(key);
      flat.push(item);
    }
    return printEntries(run, flat, size, isMap ? "arrows" : "values", level);
  });
}

function previewed(run: Run, value: object, paired: EntryStyle, level: number): string[] {
  const [flat, isPairs] = previewEntries(value) ?? [[], false];
  // A weak collection has no order, so sorting keeps its output stable.
  return printEntries(
    run,
    flat,
    flat.length / (isPairs ? 2 : 1),
    isPairs ? paired : "values",
    level,
    paired === "arrows",
  );
}

function boxed(run: Run, value: object, type: { name: string; prototype: object }, identity: Identity, keys: Keys) {
  const { className, tag } = identity;
  const inner = printPrimitive(run, type.prototype.valueOf.call(value), (text) => text);
  const subclass = className === type.name ? "" : ` (${className ?? "null prototype"})`;
  const base = `[${type.name}${subclass}: ${inner}]${tag && tag !== className ? ` [${tag}]` : ""}`;
  return labelled(run, base, keys, type.name.toLowerCase());
}

function textual(run: Run, text: string, kind: string, identity: Identity, keys: Keys): Shape | string {
  const prefix = prefixOf(identity, kind);
  return labelled(run, prefix === `${kind} ` ? text : prefix + text, keys, kind.toLowerCase());
}

function printPromise(run: Run, promise: Promise<unknown>, level: number): string {
  const [state, result] = promiseDetails(promise);
  if (state === 0) return run.stylize("<pending>", "special");
  return (state === 2 ? `${run.stylize("<rejected>", "special")} ` : "") + run.print(result, level, 2);
}

export function shapeOf(
  run: Run,
  value: object,
  brand: Brand,
  identity: Identity,
  kind: string,
  level: number,
): Shape | string {
  const { showHidden } = run.options;
  const keys = keysOf(value, brand, showHidden);
  switch (brand) {
    case Brand.Array: {
      const array = value as unknown[];
      const prefix =
        identity.className === "Array" && !identity.tag ? "" : prefixOf(identity, "Array", `(${array.length})`);
      if (array.length === 0 && keys.length === 0) return `${prefix}[]`;
      return listShape(prefix, array, keys, (level) => printArray(run, array, level));
    }
    case Brand.TypedArray: {
      const length: number = Reflect.get(typedArrayPrototype, "length", value);
      const prefix = prefixOf(identity, Reflect.get(typedArrayPrototype, Symbol.toStringTag, value), `(${length})`);
      if (showHidden) keys.unshift("BYTES_PER_ELEMENT", "length", "byteLength", "byteOffset", "buffer");
      if (length === 0 && keys.length === 0) return `${prefix}[]`;
      return listShape(prefix, value as Uint8Array, keys, () => printTypedArray(run, value as Uint8Array, length));
    }
    case Brand.Map:
    case Brand.Set:
      return collection(run, value, brand === Brand.Map, identity, keys);
    case Brand.MapIterator:
    case Brand.SetIterator: {
      const name = `${brand === Brand.MapIterator ? "Map" : "Set"} ${previewEntries(value)?.[1] ? "Entries" : "Iterator"}`;
      return braced(`[${name}] `, keys, (level) => previewed(run, value, "pairs", level));
    }
    case Brand.WeakMap:
    case Brand.WeakSet:
      return braced(prefixOf(identity, kind), keys, (level) =>
        showHidden ? previewed(run, value, "arrows", level) : [run.stylize("<items unknown>", "special")],
      );
    case Brand.WeakRef:
      return braced(prefixOf(identity, kind), keys, (level) => [
        run.print(WeakRef.prototype.deref.call(value), level, 2),
      ]);
    case Brand.Function:
    case Brand.AsyncFunction:
    case Brand.GeneratorFunction:
    case Brand.AsyncGeneratorFunction: {
      const flavour = ["", "Async", "Generator", "AsyncGenerator"][brand - Brand.Function];
      return labelled(run, functionName(value, `${flavour}Function`, identity), keys, "special");
    }
    case Brand.RegExp:
      return textual(run, RegExp.prototype.toString.call(new RegExp(value as RegExp)), "RegExp", identity, keys);
    case Brand.Date: {
      const valid = !Number.isNaN(Date.prototype.getTime.call(value));
      return textual(run, valid ? Date.prototype.toISOString.call(value) : "Invalid Date", "Date", identity, keys);
    }
    case Brand.ArrayBuffer:
    case Brand.SharedArrayBuffer:
      return braced(prefixOf(identity, kind), ["byteLength", ...keys], () => printBytes(run, value as ArrayBuffer));
    case Brand.DataView:
      return braced(prefixOf(identity, kind), ["byteLength", "byteOffset", "buffer", ...keys]);
    case Brand.Promise:
      return braced(prefixOf(identity, kind), keys, (level) => [printPromise(run, value as Promise<unknown>, level)]);
    case Brand.Arguments:
      return braced("[Arguments] ", keys);
    case Brand.BoxedNumber:
    case Brand.BoxedString:
    case Brand.BoxedBoolean:
    case Brand.BoxedBigInt:
    case Brand.BoxedSymbol:
      return boxed(run, value, [Number, String, Boolean, BigInt, Symbol][brand - Brand.BoxedNumber], identity, keys);
  }
  if (brand === Brand.Error || (identity.className !== "Object" && isInstance(value, Error))) {
    return labelled(run, errorBase(run, value, identity, keys, level), keys, "error");
  }
  return braced(identity.className === "Object" && !identity.tag ? "" : prefixOf(identity, kind), keys);
}
