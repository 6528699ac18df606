import { Blob, File } from "../blob/blob.ts";
import { defineInterface, needArguments, toUSVString } from "../dom/interface.ts";
import { definePairs, findPair, type PairIterable, removePairs, setPair, valuesNamed } from "../dom/pairs.ts";
import { invalidArgType } from "../errors/errors.ts";

type Value = string | File;
type Entry = [name: string, value: unknown, filename?: string];

/** Names and values in turn, in an own property so that deep comparisons see them. */
const pairs = Symbol("pairs");

function pairOf(entry: Entry): [string, Value] {
  needArguments(entry.length, "name", "value");
  const [name, value, filename] = entry;
  if (!(value instanceof Blob)) {
    if (entry.length > 2) throw invalidArgType("value", "Blob", value);
    return [toUSVString(name), toUSVString(value)];
  }
  const file = value instanceof File ? value : undefined;
  if (file && filename === undefined) return [toUSVString(name), file];
  const options = { type: value.type, lastModified: file?.lastModified };
  return [toUSVString(name), new File([value], filename === undefined ? "blob" : filename, options)];
}

export interface FormData extends PairIterable<Value> {}

// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: definePairs adds the members
export class FormData {
  declare [pairs]: Value[];

  constructor(form: unknown = undefined) {
    if (form !== undefined) throw invalidArgType("form", "undefined", form);
    this[pairs] = [];
  }

  append(...entry: Entry): void {
    this[pairs].push(...pairOf(entry));
  }

  set(...entry: Entry): void {
    setPair(this[pairs], ...pairOf(entry));
  }

  delete(name: string): void {
    removePairs(this[pairs], 0, toUSVString(name));
  }

  get(name: string): Value | null {
    const at = findPair(this[pairs], toUSVString(name));
    return at < 0 ? null : this[pairs][at + 1];
  }

  getAll(name: string): Value[] {
    return valuesNamed(this[pairs], toUSVString(name));
  }

  has(name: string): boolean {
    return findPair(this[pairs], toUSVString(name)) >= 0;
  }
}

definePairs(FormData.prototype, "FormData", (form) => form[pairs]);
defineInterface(FormData, "FormData", (form) =>
  Object.fromEntries(
    Array.from(new Set(form.keys()), (name) => {
      const values = form.getAll(name);
      return [name, values.length > 1 ? values : values[0]];
    }),
  ),
);
