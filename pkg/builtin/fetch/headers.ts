import { defineInterface, needArguments } from "../dom/interface.ts";
import { definePairs, type PairIterable } from "../dom/pairs.ts";

export type HeadersInit = Iterable<readonly string[]> | Record<string, unknown>;

/**
 * Combined values by lower-case name, in an own property so that deep comparisons see them.
 * Set-Cookie values are joined by a newline, which no value can hold.
 */
const fields = Symbol("fields");

export const token = /^[!#$%&'*+.^_`|~0-9A-Za-z-]+$/;

function checkedName(given: unknown, method: string): string {
  const name = `${given}`;
  if (!token.test(name)) throw new TypeError(`Headers.${method}: "${name}" is an invalid header name.`);
  return name.toLowerCase();
}

function isSpace(unit: number): boolean {
  return unit === 0x20 || unit === 0x09 || unit === 0x0a || unit === 0x0d;
}

function checkedValue(given: unknown, method: string): string {
  const text = `${given}`;
  let start = 0;
  let end = text.length;
  while (start < end && isSpace(text.charCodeAt(start))) start++;
  while (end > start && isSpace(text.charCodeAt(end - 1))) end--;
  const value = text.slice(start, end);
  if (/[\0\n\r\u0100-\uffff]/.test(value)) {
    throw new TypeError(`Headers.${method}: "${value}" is an invalid header value.`);
  }
  return value;
}

function combine(known: Map<string, string>, name: string, value: string): void {
  const earlier = known.get(name);
  const separator = name === "set-cookie" ? "\n" : name === "cookie" ? "; " : ", ";
  known.set(name, earlier === undefined ? value : earlier + separator + value);
}

let sorted: (headers: Headers) => string[];
/** Makes the headers immutable. */
let seal: (headers: Headers) => void;
let isSealed: (headers: Headers) => boolean;

export interface Headers extends PairIterable<string> {}

// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: definePairs adds the members
export class Headers {
  declare [fields]: Map<string, string>;
  #sorted: string[] | undefined;
  #sealed = false;

  static {
    sorted = (headers) => {
      headers.#sorted ??= flatten(headers[fields], [...headers[fields].keys()].sort());
      return headers.#sorted;
    };
    seal = (headers) => {
      headers.#sealed = true;
    };
    isSealed = (headers) => headers.#sealed;
  }

  constructor(init: HeadersInit | undefined = undefined) {
    const known = new Map<string, string>();
    this[fields] = known;
    if (init === undefined) return;
    if (Object(init) !== init) throw new TypeError("Headers constructor: Expected a record or a sequence of pairs.");
    for (const entry of Symbol.iterator in init ? init : Object.entries(init)) {
      const pair = Object(entry) === entry ? [...entry] : [];
      if (pair.length !== 2) {
        throw new TypeError(`Headers constructor: expected name/value pair to be length 2, found ${pair.length}.`);
      }
      combine(known, checkedName(pair[0], "append"), checkedValue(pair[1], "append"));
    }
  }

  #edit(): Map<string, string> {
    if (this.#sealed) throw new TypeError("immutable");
    this.#sorted = undefined;
    return this[fields];
  }

  append(...args: [name: string, value: string]): void {
    needArguments(args.length, "name", "value");
    combine(this.#edit(), checkedName(args[0], "append"), checkedValue(args[1], "append"));
  }

  set(...args: [name: string, value: string]): void {
    needArguments(args.length, "name", "value");
    this.#edit().set(checkedName(args[0], "set"), checkedValue(args[1], "set"));
  }

  delete(...args: [name: string]): void {
    needArguments(args.length, "name");
    this.#edit().delete(checkedName(args[0], "delete"));
  }

  get(...args: [name: string]): string | null {
    needArguments(args.length, "name");
    const name = checkedName(args[0], "get");
    const value = this[fields].get(name) ?? null;
    return value && name === "set-cookie" ? value.replaceAll("\n", ", ") : value;
  }

  has(...args: [name: string]): boolean {
    needArguments(args.length, "name");
    return this[fields].has(checkedName(args[0], "has"));
  }

  getSetCookie(): string[] {
    return this[fields].get("set-cookie")?.split("\n") ?? [];
  }
}

/** Names and values in turn. */
export function flatten(known: Map<string, string>, names: Iterable<string> = known.keys()): string[] {
  const list: string[] = [];
  for (const name of names) {
    const value = known.get(name) as string;
    if (name === "set-cookie") for (const cookie of value.split("\n")) list.push(name, cookie);
    else list.push(name, value);
  }
  return list;
}

/** The map behind the headers. Change it only before a guest has seen them. */
export function fieldsOf(headers: Headers): Map<string, string> {
  return headers[fields];
}

/** Immutable headers from valid lower-case names and values in turn. */
export function sealedHeaders(list: readonly string[]): Headers {
  const headers = new Headers();
  for (let at = 0; at < list.length; at += 2) combine(headers[fields], list[at], list[at + 1]);
  seal(headers);
  return headers;
}

export function copyHeaders(original: Headers): Headers {
  const copy = new Headers();
  copy[fields] = new Map(original[fields]);
  if (isSealed(original)) seal(copy);
  return copy;
}

definePairs(Headers.prototype, "Headers", sorted);
defineInterface(Headers, "Headers", (headers) =>
  Object.fromEntries(Array.from(headers[fields].keys(), (name) => [name, headers.get(name)])),
);
