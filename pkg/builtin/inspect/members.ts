// Prints what is inside an object: properties, elements and entries.

import { layOut } from "./layout.ts";
import { plural, type Run } from "./options.ts";
import { printPrimitive, quote } from "./primitives.ts";
import { widthOf } from "./width.ts";

const { getOwnPropertyDescriptor, hasOwn } = Object;

function printAccessor(run: Run, { get, set }: PropertyDescriptor, receiver: object, level: number): string {
  const { stylize, options } = run;
  if (!get) return set ? stylize("[Setter]", "special") : stylize("undefined", "undefined");
  const label = set ? "Getter/Setter" : "Getter";
  if (options.getters !== true && options.getters !== (set ? "set" : "get")) return stylize(`[${label}]`, "special");
  const wrap = (text: string) => `${stylize(`[${label}:`, "special")} ${text}${stylize("]", "special")}`;
  let value: unknown;
  try {
    value = get.call(receiver);
  } catch (error) {
    return wrap(`<Inspection threw (${run.print(error, level, 2)})>`);
  }
  const text = run.print(value, level, 2);
  return typeof value === "object" && value !== null ? `${stylize(`[${label}]`, "special")} ${text}` : wrap(text);
}

function printKey({ stylize }: Run, key: string | symbol): string {
  if (typeof key === "symbol") return stylize(quote(key.toString()).slice(1, -1), "symbol");
  if (key === "__proto__") return "['__proto__']";
  return /^[a-zA-Z_][a-zA-Z_0-9]*$/.test(key) ? stylize(key, "name") : stylize(quote(key), "string");
}

/** `owner` holds the property; it is a prototype of `receiver`, or the same object. */
export function printProperty(
  run: Run,
  owner: object,
  key: string | symbol,
  level: number,
  inList = false,
  receiver = owner,
): string {
  const field = getOwnPropertyDescriptor(owner, key) ?? { value: Reflect.get(owner, key), enumerable: false };
  const hanging = run.options.compact === true && !inList;
  const text =
    field.value === undefined
      ? printAccessor(run, field, receiver, level)
      : run.print(field.value, level, hanging ? 3 : 2);
  const gap =
    hanging && field.value !== undefined && widthOf(text) > run.options.breakLength
      ? `\n${" ".repeat(run.indent + 3)}`
      : " ";
  const name = printKey(run, key);
  return `${field.enumerable ? name : `[${name}]`}:${gap}${text}`;
}

export function itemLimit(run: Run): number {
  return Math.max(run.options.maxArrayLength ?? Infinity, 0);
}

function withRest(printed: string[], rest: number): string[] {
  if (rest > 0) printed.push(`... ${plural(rest, "more item")}`);
  return printed;
}

function printElement(run: Run, array: unknown[], index: number, level: number): string {
  const field = getOwnPropertyDescriptor(array, index) as PropertyDescriptor;
  return field.value === undefined ? printAccessor(run, field, array, level) : run.print(field.value, level, 2);
}

export function printArray(run: Run, array: unknown[], level: number): string[] {
  const limit = itemLimit(run);
  const printed: string[] = [];
  // Listed at the first hole, because walking a sparse array by index could take for ever.
  let present: number[] | undefined;
  let cursor = 0;
  let index = 0;
  while (index < array.length && printed.length < limit) {
    if (hasOwn(array, index)) {
      printed.push(printElement(run, array, index++, level));
      continue;
    }
    present ??= Object.keys(array).map(Number);
    while (present[cursor] < index) cursor++;
    // Past the indices come the other keys, as NaN.
    const next = Math.min(present[cursor] || Infinity, array.length);
    printed.push(run.stylize(`<${plural(next - index, "empty item")}>`, "undefined"));
    index = next;
  }
  return withRest(printed, array.length - index);
}

export function printTypedArray(run: Run, array: Uint8Array, length: number): string[] {
  const printed: string[] = [];
  for (let i = 0, shown = Math.min(length, itemLimit(run)); i < shown; i++) printed.push(printPrimitive(run, array[i]));
  return withRest(printed, length - printed.length);
}

export type EntryStyle = "values" | "arrows" | "pairs";

/** `flat` holds values, or keys and values in turn; `total` counts the entries that it leaves out too. */
export function printEntries(
  run: Run,
  flat: unknown[],
  total: number,
  style: EntryStyle,
  level: number,
  sort = false,
): string[] {
  const printed: string[] = [];
  for (let i = 0, shown = Math.min(total, itemLimit(run)); i < shown; i++) {
    if (style === "values") {
      printed.push(run.print(flat[i], level, 2));
      continue;
    }
    const pair = [run.print(flat[2 * i], level, 2), run.print(flat[2 * i + 1], level, 2)];
    if (style === "arrows") printed.push(`${pair[0]} => ${pair[1]}`);
    else
      printed.push(
        layOut({ ...run, indent: run.indent + 2 }, { base: "", open: "[", close: "]", keys: [] }, pair, level),
      );
  }
  return withRest(sort ? printed.sort() : printed, total - printed.length);
}

export function printBytes(run: Run, memory: ArrayBuffer): string[] {
  let bytes: Uint8Array;
  try {
    bytes = new Uint8Array(memory);
  } catch {
    return [run.stylize("(detached)", "special")];
  }
  const shown = Array.from(bytes.subarray(0, itemLimit(run)), (byte) => byte.toString(16).padStart(2, "0"));
  const rest = bytes.length > shown.length ? ` ... ${plural(bytes.length - shown.length, "more byte")}` : "";
  return [`${run.stylize("[Uint8Contents]", "special")}: <${shown.join(" ")}${rest}>`];
}
