// node:util/types.

import { brandOf } from "natives";
import { Brand } from "../core/brand.enum.ts";

const has =
  (first: Brand, last = first) =>
  (value: unknown): boolean => {
    const brand = brandOf(value);
    return brand >= first && brand <= last;
  };

const typedArrayPrototype = Object.getPrototypeOf(Uint8Array.prototype);
const typed =
  (name: string) =>
  (value: unknown): boolean =>
    Reflect.get(typedArrayPrototype, Symbol.toStringTag, value) === name;

/** For classes of other builtins, which are not loaded just to say no. */
const tagged =
  (tag: string) =>
  (value: unknown): boolean =>
    brandOf(value) === Brand.Ordinary &&
    Reflect.get(Object.getPrototypeOf(value) ?? {}, Symbol.toStringTag, value) === tag;

export default {
  isAnyArrayBuffer: has(Brand.ArrayBuffer, Brand.SharedArrayBuffer),
  isArgumentsObject: has(Brand.Arguments),
  isArrayBuffer: has(Brand.ArrayBuffer),
  isArrayBufferView: ArrayBuffer.isView,
  isAsyncFunction: (value: unknown) => [Brand.AsyncFunction, Brand.AsyncGeneratorFunction].includes(brandOf(value)),
  isBigInt64Array: typed("BigInt64Array"),
  isBigIntObject: has(Brand.BoxedBigInt),
  isBigUint64Array: typed("BigUint64Array"),
  isBooleanObject: has(Brand.BoxedBoolean),
  isBoxedPrimitive: has(Brand.BoxedNumber, Brand.BoxedSymbol),
  isCryptoKey: tagged("CryptoKey"),
  isDataView: has(Brand.DataView),
  isDate: has(Brand.Date),
  /** Only native addons make externals. */
  isExternal: (_value: unknown) => false,
  isFloat16Array: typed("Float16Array"),
  isFloat32Array: typed("Float32Array"),
  isFloat64Array: typed("Float64Array"),
  isGeneratorFunction: has(Brand.GeneratorFunction, Brand.AsyncGeneratorFunction),
  isGeneratorObject: has(Brand.Generator),
  isInt16Array: typed("Int16Array"),
  isInt32Array: typed("Int32Array"),
  isInt8Array: typed("Int8Array"),
  isKeyObject: tagged("KeyObject"),
  isMap: has(Brand.Map),
  isMapIterator: has(Brand.MapIterator),
  isModuleNamespaceObject: has(Brand.ModuleNamespace),
  isNativeError: has(Brand.Error),
  isNumberObject: has(Brand.BoxedNumber),
  isPromise: has(Brand.Promise),
  isProxy: has(Brand.Proxy),
  isRegExp: has(Brand.RegExp),
  isSet: has(Brand.Set),
  isSetIterator: has(Brand.SetIterator),
  isSharedArrayBuffer: has(Brand.SharedArrayBuffer),
  isStringObject: has(Brand.BoxedString),
  isSymbolObject: has(Brand.BoxedSymbol),
  isTypedArray: has(Brand.TypedArray),
  isUint16Array: typed("Uint16Array"),
  isUint32Array: typed("Uint32Array"),
  isUint8Array: typed("Uint8Array"),
  isUint8ClampedArray: typed("Uint8ClampedArray"),
  isWeakMap: has(Brand.WeakMap),
  isWeakSet: has(Brand.WeakSet),
};
