import {
  customInspect,
  defineInterface,
  type Inspect,
  type InspectOptions,
  needArguments,
  toUSVString,
} from "../dom/interface.ts";
import { definePairs, findPair, type PairIterable, removePairs, setPair, valuesNamed } from "../dom/pairs.ts";
import { nodeError } from "../errors/errors.ts";
import { parseForm, serializeForm } from "./form-encoding.ts";

/** An own property, so that deep comparisons see the contents. */
const pairs = Symbol("pairs");

let watch: (params: URLSearchParams, changed: () => void) => void;

function parseQuery(query: string): string[] {
  return parseForm(query[0] === "?" ? query.slice(1) : query);
}

function listFrom(init: unknown): string[] {
  if (init === undefined) return [];
  if (Object(init) !== init) return parseQuery(toUSVString(init));
  const list: string[] = [];
  if ((init as Iterable<unknown>)[Symbol.iterator] == null) {
    const record = init as Record<string, unknown>;
    for (const name of Object.keys(record)) list.push(toUSVString(name), toUSVString(record[name]));
    return list;
  }
  for (const entry of init as Iterable<Iterable<unknown>>) {
    const pair = Object(entry) === entry && entry[Symbol.iterator] ? [...entry] : [];
    if (pair.length !== 2) {
      throw nodeError(TypeError, "ERR_INVALID_TUPLE", "Each query pair must be an iterable [name, value] tuple");
    }
    list.push(toUSVString(pair[0]), toUSVString(pair[1]));
  }
  return list;
}

export interface URLSearchParams extends PairIterable<string> {}

// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: definePairs adds the members
export class URLSearchParams {
  declare [pairs]: string[];
  #changed: (() => void) | undefined;

  static {
    watch = (params, changed) => {
      params.#changed = changed;
    };
  }

  constructor(init: string | Iterable<readonly string[]> | Record<string, unknown> | undefined = undefined) {
    this[pairs] = listFrom(init);
  }

  get size(): number {
    return this[pairs].length / 2;
  }

  append(...args: [name: string, value: string]): void {
    needArguments(args.length, "name", "value");
    this[pairs].push(toUSVString(args[0]), toUSVString(args[1]));
    this.#changed?.();
  }

  delete(...args: [name: string, value?: string]): void {
    needArguments(args.length, "name");
    removePairs(this[pairs], 0, toUSVString(args[0]), args[1] === undefined ? undefined : toUSVString(args[1]));
    this.#changed?.();
  }

  get(...args: [name: string]): string | null {
    needArguments(args.length, "name");
    const at = findPair(this[pairs], toUSVString(args[0]));
    return at < 0 ? null : this[pairs][at + 1];
  }

  getAll(...args: [name: string]): string[] {
    needArguments(args.length, "name");
    return valuesNamed(this[pairs], toUSVString(args[0]));
  }

  has(...args: [name: string, value?: string]): boolean {
    needArguments(args.length, "name");
    const name = toUSVString(args[0]);
    if (args[1] === undefined) return findPair(this[pairs], name) >= 0;
    return valuesNamed(this[pairs], name).includes(toUSVString(args[1]));
  }

  set(...args: [name: string, value: string]): void {
    needArguments(args.length, "name", "value");
    setPair(this[pairs], toUSVString(args[0]), toUSVString(args[1]));
    this.#changed?.();
  }

  sort(): void {
    this[pairs] = [...this].sort(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0)).flat();
    this.#changed?.();
  }

  toString(): string {
    return serializeForm(this[pairs]);
  }

  [customInspect](_depth: number, options: InspectOptions, inspect: Inspect): string {
    const shown = Array.from(this[pairs] ? this : [], (pair) => pair.map((s) => inspect(s, options)).join(" => "));
    return `${this.constructor.name} {${shown.length ? ` ${shown.join(", ")} ` : ""}}`;
  }
}

/** The parameters of a URL. They call `changed` after each change. */
export function paramsOf(search: string, changed: () => void): URLSearchParams {
  const params = new URLSearchParams(search);
  watch(params, changed);
  return params;
}

/** Follows a change to the URL. */
export function reload(params: URLSearchParams, search: string): void {
  params[pairs] = parseQuery(search);
}

definePairs(URLSearchParams.prototype, "URLSearchParams", (params) => params[pairs]);
defineInterface(URLSearchParams, "URLSearchParams");
