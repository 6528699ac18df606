// Iteration for the interfaces that hold name-value pairs.

import { validateFunction } from "../errors/errors.ts";
import { customInspect, type Inspect, type InspectOptions } from "./interface.ts";

export interface PairIterable<V> {
  entries(): IterableIterator<[string, V]>;
  keys(): IterableIterator<string>;
  values(): IterableIterator<V>;
  forEach(callback: (value: V, name: string, owner: this) => void, self?: unknown): void;
  [Symbol.iterator](): IterableIterator<[string, V]>;
}

const iteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf([][Symbol.iterator]()));

/** `list` gives names and values in turn. It is asked at every step, so iterators see changes. */
export function definePairs<T extends object>(prototype: T, name: string, list: (owner: T) => unknown[]): void {
  class PairIterator {
    readonly #owner: T;
    /** 0 for names, 1 for values, 2 for both. */
    readonly #part: number;
    #at = 0;

    constructor(owner: T, part: number) {
      this.#owner = owner;
      this.#part = part;
    }

    next(): IteratorResult<unknown> {
      const items = list(this.#owner);
      const at = this.#at;
      if (at >= items.length) return { value: undefined, done: true };
      this.#at += 2;
      return { value: this.#part === 2 ? [items[at], items[at + 1]] : items[at + this.#part], done: false };
    }

    [customInspect](_depth: number, options: InspectOptions, inspect: Inspect): string {
      const copy = new PairIterator(this.#owner, this.#part);
      copy.#at = this.#at;
      const rest = Array.from(copy as unknown as Iterable<unknown>, (item) => inspect(item, options));
      return `${name} Iterator { ${rest.join(", ")} }`;
    }
  }
  Object.setPrototypeOf(PairIterator.prototype, iteratorPrototype);
  Object.defineProperty(PairIterator.prototype, Symbol.toStringTag, { value: `${name} Iterator`, configurable: true });

  const methods = {
    entries(this: T) {
      return new PairIterator(this, 2);
    },
    keys(this: T) {
      return new PairIterator(this, 0);
    },
    values(this: T) {
      return new PairIterator(this, 1);
    },
    forEach(this: T, callback: (value: unknown, name: unknown, owner: T) => void, self: unknown = undefined) {
      validateFunction(callback, "callback");
      for (let at = 0, items = list(this); at < items.length; at += 2, items = list(this)) {
        callback.call(self, items[at + 1], items[at], this);
      }
    },
  };
  Object.assign(prototype, methods);
  Object.defineProperty(prototype, Symbol.iterator, { value: methods.entries, writable: true, configurable: true });
}

/** Where the first pair with this name starts in a list of names and values, or -1. */
export function findPair(list: unknown[], name: string): number {
  for (let at = 0; at < list.length; at += 2) if (list[at] === name) return at;
  return -1;
}

export function valuesNamed<V>(list: (string | V)[], name: string): V[] {
  const values: V[] = [];
  for (let at = 0; at < list.length; at += 2) if (list[at] === name) values.push(list[at + 1] as V);
  return values;
}

/** Removes the pairs from index `from` on that have this name, and this value if one is given. */
export function removePairs(list: unknown[], from: number, name: string, value?: string): void {
  let kept = from;
  for (let at = from; at < list.length; at += 2) {
    if (list[at] === name && (value === undefined || list[at + 1] === value)) continue;
    list[kept++] = list[at];
    list[kept++] = list[at + 1];
  }
  list.length = kept;
}

/** Leaves one pair with this name, where the first one was. */
export function setPair(list: unknown[], name: string, value: unknown): void {
  const at = findPair(list, name);
  if (at < 0) {
    list.push(name, value);
  } else {
    list[at + 1] = value;
    removePairs(list, at + 2, name);
  }
}
