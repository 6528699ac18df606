// Deep comparison of plain objects and arrays. Every other kind of object is in deep-equal-builtins.ts.

import { ownNonIndexKeys } from "natives";

export enum Mode {
  Loose,
  /** `expected` need only be contained in `actual`. */
  Partial,
  Strict,
  StrictWithoutPrototypes,
}

type Key = string | symbol;
type Bag = Record<Key, unknown>;

const { getOwnPropertySymbols, getPrototypeOf, hasOwn, is, keys } = Object;
const { isArray } = Array;
const { toStringTag } = Symbol;
const { propertyIsEnumerable: isEnumerable, toString: describeType } = Object.prototype;

/** Ancestors cost more to track than to compare, so they are tracked only for values that go deeper than this. */
const untrackedDepth = 100;
const tooDeep = Symbol();

let builtins: typeof import("./deep-equal-builtins.ts") | undefined;

export class Comparison {
  private depth = 0;

  constructor(
    readonly mode: Mode,
    private readonly ancestors?: Set<object>,
  ) {}

  values(a: unknown, b: unknown): boolean {
    if (typeof a !== "object" || a === null) {
      if (this.mode !== Mode.Loose) return is(a, b);
      // biome-ignore lint/suspicious/noDoubleEquals: this is the loose comparison
      return (typeof b !== "object" || b === null) && (a == b || is(a, b));
    }
    if (a === b) return true;
    if (typeof b !== "object" || b === null) return false;
    if (this.mode === Mode.Strict && !sameClass(a, b)) return false;

    const { ancestors } = this;
    if (!ancestors) {
      if (++this.depth > untrackedDepth) throw tooDeep;
    } else if (ancestors.has(a) || ancestors.has(b)) {
      // Cycles are equal when they close at the same place.
      return ancestors.has(a) && ancestors.has(b);
    } else {
      ancestors.add(a).add(b);
    }
    const equal = this.objects(a as Bag, b as Bag);
    this.depth--;
    ancestors?.delete(a);
    ancestors?.delete(b);
    return equal;
  }

  private objects(a: Bag, b: Bag): boolean {
    if (isArray(a)) {
      return isArray(b) && a[toStringTag] === b[toStringTag] && this.items(a, b) && this.namedProperties(a, b);
    }
    const type = describeType.call(a);
    if (type !== describeType.call(b)) return false;
    if (type === "[object Object]" && a[toStringTag] === undefined) return this.properties(a, b);
    builtins ??= require("./deep-equal-builtins.ts") as typeof import("./deep-equal-builtins.ts");
    return builtins.equalBuiltins(this, a, b);
  }

  /** Compares own enumerable properties. */
  properties(a: object, b: object): boolean {
    if (!this.listed(a as Bag, b as Bag, keys(a), keys(b))) return false;
    return this.mode === Mode.Loose || this.listed(a as Bag, b as Bag, symbolsOf(a), symbolsOf(b));
  }

  /** Compares the own enumerable properties that are not indices. */
  namedProperties(a: object, b: object): boolean {
    return this.listed(a as Bag, b as Bag, this.namedKeys(a), this.namedKeys(b));
  }

  private namedKeys(value: object): Key[] {
    const found = ownNonIndexKeys(value, true);
    return found.length > 0 && this.mode === Mode.Loose ? found.filter((key) => typeof key === "string") : found;
  }

  private listed(a: Bag, b: Bag, inA: Key[], inB: Key[]): boolean {
    if (!this.sizes(inA.length, inB.length)) return false;
    for (let i = 0; i < inB.length; i++) {
      const key = inB[i];
      if (key !== inA[i] && !isEnumerable.call(a, key)) return false;
      if (!this.values(a[key], b[key])) return false;
    }
    return true;
  }

  sizes(a: number, b: number): boolean {
    return a === b || (a > b && this.mode === Mode.Partial);
  }

  private items(a: unknown[], b: unknown[]): boolean {
    if (!this.sizes(a.length, b.length)) return false;
    if (this.mode === Mode.Partial) return this.subsequence(withoutHoles(a), withoutHoles(b));
    for (let i = 0; i < b.length; i++) {
      const left = a[i];
      const right = b[i];
      if (left === right && right) continue;
      // Keys skip the holes, of which there may be billions.
      if (right === undefined && !hasOwn(b, i)) return this.listed(a as never, b as never, keys(a), keys(b));
      if (right === undefined && !hasOwn(a, i)) return false;
      if (!this.values(left, right)) return false;
    }
    return true;
  }

  /** Whether the items of `b` appear in `a` in the same order, not necessarily side by side. */
  subsequence(a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean {
    let found = 0;
    for (let i = 0; found < b.length && a.length - i >= b.length - found; i++) {
      if (this.values(a[i], b[found])) found++;
    }
    return found === b.length;
  }
}

/** An inherited constructor stands for the prototype, so that `Object.create({})` is a plain object. */
function sameClass(a: object, b: object): boolean {
  const maker = a.constructor;
  if (maker === Object || maker === Array || (maker !== undefined && !hasOwn(a, "constructor"))) {
    return maker === b.constructor;
  }
  return getPrototypeOf(a) === getPrototypeOf(b);
}

function symbolsOf(value: object): symbol[] {
  const all = getOwnPropertySymbols(value);
  return all.length === 0 ? all : all.filter((key) => isEnumerable.call(value, key));
}

function withoutHoles(list: unknown[]): unknown[] {
  for (let i = 0; i < list.length; i++) {
    if (list[i] === undefined && !hasOwn(list, i)) return Object.values(list);
  }
  return list;
}

function compare(actual: unknown, expected: unknown, mode: Mode): boolean {
  try {
    return new Comparison(mode).values(actual, expected);
  } catch (thrown) {
    if (thrown !== tooDeep) throw thrown;
    return new Comparison(mode, new Set()).values(actual, expected);
  }
}

export function isDeepStrictEqual(actual: unknown, expected: unknown, skipPrototype?: boolean): boolean {
  return compare(actual, expected, skipPrototype ? Mode.StrictWithoutPrototypes : Mode.Strict);
}

export function isDeepEqual(actual: unknown, expected: unknown): boolean {
  return compare(actual, expected, Mode.Loose);
}

export function isPartialStrictEqual(actual: unknown, expected: unknown): boolean {
  return compare(actual, expected, Mode.Partial);
}
