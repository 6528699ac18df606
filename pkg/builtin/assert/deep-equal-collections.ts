// Deep comparison of Maps and Sets, whose members may pair up in any order.

import { type Comparison, Mode } from "./deep-equal.ts";

type Collection = Map<unknown, unknown>;
type Entry = [key: unknown, value: unknown];

/** With more members out of order than this, sorting them into groups beats trying every pair. */
const fewMembers = 16;
const sketchDepth = 3;

/** A Set is taken as a Map whose values do not matter. */
export function equalCollections(compare: Comparison, a: Collection, b: Collection, isMap: boolean): boolean {
  if (!compare.sizes(a.size, b.size)) return false;

  const wanted: Entry[] = [];
  const contested = new Set<unknown>();
  for (const key of b.keys()) {
    const value = isMap ? b.get(key) : undefined;
    const shared = a.has(key);
    if (shared && (!isMap || compare.values(a.get(key), value))) continue;
    if (compare.mode !== Mode.Loose && (typeof key !== "object" || key === null)) return false;
    wanted.push([key, value]);
    if (shared) contested.add(key);
  }
  if (wanted.length === 0) return true;

  const offered: Entry[] = [];
  for (const key of a.keys()) {
    if (!b.has(key) || contested.has(key)) offered.push([key, isMap ? a.get(key) : undefined]);
  }

  let inOrder = 0;
  while (inOrder < wanted.length && matches(compare, offered[inOrder], wanted[inOrder])) inOrder++;
  if (inOrder === wanted.length) return true;
  // Only under a strict comparison are equal values sure to have the same sketch.
  const grouped = compare.mode >= Mode.Strict && wanted.length - inOrder > fewMembers;
  return pairUp(compare, offered.slice(inOrder), wanted.slice(inOrder), grouped);
}

function matches(compare: Comparison, a: Entry, b: Entry): boolean {
  return compare.values(a[0], b[0]) && compare.values(a[1], b[1]);
}

/** The first of `offered` is known not to match the first of `wanted`. */
function pairUp(compare: Comparison, offered: Entry[], wanted: Entry[], grouped: boolean): boolean {
  const groupOf = (entry: Entry) => (grouped ? sketch(entry, sketchDepth + 1) : "");
  const groups = new Map<string, Entry[]>();
  for (const entry of wanted) {
    const name = groupOf(entry);
    const group = groups.get(name);
    if (group) group.push(entry);
    else groups.set(name, [entry]);
  }

  let spare = offered.length - wanted.length;
  for (const entry of offered) {
    const group = groups.get(groupOf(entry)) ?? [];
    // Trying the known mismatch again would double the work at each level of nesting.
    const fits = (other: Entry) => (entry !== offered[0] || other !== wanted[0]) && matches(compare, entry, other);
    const at = group.length > 0 && fits(group[0]) ? 0 : group.findLastIndex((other, i) => i > 0 && fits(other));
    if (at >= 0) group.splice(at, 1);
    else if (--spare < 0) return false;
  }
  return true;
}

/** A short text that strictly equal values share, and that most others do not. */
function sketch(value: unknown, depth: number): string {
  if (typeof value === "function") return "";
  if (typeof value !== "object" || value === null) return String(value);
  if (depth === 0) return "";
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    const items: unknown[] = Array.prototype.slice.call(value, 0, fewMembers);
    return items.map((item) => sketch(item, depth - 1)).join();
  }
  if (Object.prototype.toString.call(value) === "[object Date]") return `${+value}`;
  const names = Object.keys(value).sort().slice(0, fewMembers);
  return names.map((name) => sketch((value as Record<string, unknown>)[name], depth - 1)).join();
}
