// Deep comparison of objects that hold more than their properties show.

import { sameBytes } from "ops:assert";
import { brandOf } from "natives";
import { Brand } from "../core/brand.enum.ts";
import { type Comparison, Mode } from "./deep-equal.ts";
import { equalCollections } from "./deep-equal-collections.ts";

type Bag = Record<string | symbol, unknown>;

const { getTime } = Date.prototype;
const unbox: Partial<Record<Brand, () => unknown>> = {
  [Brand.BoxedNumber]: Number.prototype.valueOf,
  [Brand.BoxedString]: String.prototype.valueOf,
  [Brand.BoxedBoolean]: Boolean.prototype.valueOf,
  [Brand.BoxedBigInt]: BigInt.prototype.valueOf,
  [Brand.BoxedSymbol]: Symbol.prototype.valueOf,
};

/** Below this many bytes, a loop is quicker than a call into Go. */
const fewBytes = 256;

const bytesOf = (view: ArrayBufferView) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

function kindOf(value: object): Brand {
  const brand: Brand = brandOf(value);
  if (brand !== Brand.Ordinary && brand !== Brand.Proxy) return brand;
  return value instanceof Error ? Brand.Error : Brand.Ordinary;
}

/** `a` and `b` have the same Symbol.toStringTag. */
export function equalBuiltins(compare: Comparison, a: Bag, b: Bag): boolean {
  const kind = kindOf(a);
  if (kind !== kindOf(b)) return false;
  if (kind === Brand.TypedArray || kind === Brand.DataView) {
    return equalViews(compare, a as never, b as never) && compare.namedProperties(a, b);
  }
  return equalContents(compare, kind, a, b) && compare.properties(a, b);
}

function equalContents(compare: Comparison, kind: Brand, a: Bag, b: Bag): boolean {
  switch (kind) {
    case Brand.Map:
    case Brand.Set:
      return equalCollections(compare, a as never, b as never, kind === Brand.Map);
    case Brand.ArrayBuffer:
    case Brand.SharedArrayBuffer:
      return equalViews(compare, new DataView(a as never), new DataView(b as never));
    case Brand.Date:
      return Object.is(getTime.call(a), getTime.call(b));
    case Brand.RegExp:
      return a.source === b.source && a.flags === b.flags && a.lastIndex === b.lastIndex;
    case Brand.Error:
      return equalErrors(compare, a, b);
    case Brand.Ordinary:
      return equalHostObjects(compare, a, b);
    case Brand.Promise:
    case Brand.WeakMap:
    case Brand.WeakSet:
      return false;
    default:
      return Object.is(unbox[kind]?.call(a), unbox[kind]?.call(b));
  }
}

function equalViews(compare: Comparison, a: ArrayBufferView, b: ArrayBufferView): boolean {
  if (!compare.sizes(a.byteLength, b.byteLength)) return false;
  const type: string = (a as Uint8Array)[Symbol.toStringTag];
  if (compare.mode === Mode.Loose && type.startsWith("Float")) {
    return (a as Float64Array).every((item, i) => item === (b as Float64Array)[i]);
  }
  if (a.byteLength !== b.byteLength) return compare.subsequence(bytesOf(a), bytesOf(b));
  if (type !== "Uint8Array" || a.byteLength > fewBytes) return sameBytes(a, b);
  for (let i = a.byteLength - 1; i >= 0; i--) if ((a as Uint8Array)[i] !== (b as Uint8Array)[i]) return false;
  return true;
}

function equalErrors(compare: Comparison, a: Bag, b: Bag): boolean {
  const partial = compare.mode === Mode.Partial;
  if (!compare.sizes(+Object.hasOwn(a, "cause"), +Object.hasOwn(b, "cause"))) return false;
  return ["name", "message", "cause", "errors"].every((key) => {
    const comparedAsProperty = Object.prototype.propertyIsEnumerable.call(b, key);
    const unspecified = partial && (b[key] === undefined || (key === "message" && b[key] === ""));
    return comparedAsProperty || unspecified || compare.values(a[key], b[key]);
  });
}

function equalHostObjects(compare: Comparison, a: Bag, b: Bag): boolean {
  switch (a[Symbol.toStringTag]) {
    case "URL":
      return a.href === b.href;
    case "KeyObject":
      return (a.equals as (other: unknown) => boolean)(b);
    case "CryptoKey": {
      const { identityOf } = require("../webcrypto/subtle.ts") as typeof import("../webcrypto/subtle.ts");
      return compare.values(identityOf(a as never), identityOf(b as never));
    }
    case "Blob":
    case "File":
      return a.size === b.size && a.type === b.type;
    case "AbortSignal":
      return a.aborted === b.aborted && compare.values(a.reason, b.reason);
    default:
      return true;
  }
}
