// Deep comparison of Maps and Sets, whose members may pair up in any order.

import { type Comparison, Mode } from "./deep-equal.ts";

type Collection = Map<unknown, unknown>;
type Entry = [key: unknown, value: unknown];
type Matcher = (actual: Entry, expected: Entry) => boolean;

/** With more members out of order than this, sorting them into groups beats trying every pair. */
const fewMembers = 16;
const sketchDepth = 3;

/** A Set is taken as a Map from each member to itself. */
export function equalCollections(compare: Comparison, a: Collection, b: Collection, isMap: boolean): boolean {
  if (!compare.sizes(a.size, b.size)) return false;
  const matches: Matcher = (x, y) => compare.values(x[0], y[0]) && (!isMap || compare.values(x[1], y[1]));

  // Members mostly come in the same order, and then none has to be looked up.
  const left = a.entries();
  const right = b.entries();
  for (const expected of right) {
    const actual = left.next().value as Entry;
    if (matches(actual, expected)) continue;
    if (a.size === 1 || (actual[0] === expected[0] && isExact(compare, actual[0]))) return false;
    return equalUnordered(compare, new Map([actual, ...left]), new Map([expected, ...right]), matches);
  }
  return true;
}

/** Whether a key can match only itself. */
function isExact(compare: Comparison, key: unknown): boolean {
  if (compare.mode === Mode.Loose) return typeof key === "string" && Number.isNaN(+key);
  return typeof key !== "object" || key === null;
}

function equalUnordered(compare: Comparison, offered: Collection, b: Collection, matches: Matcher): boolean {
  const wanted: Entry[] = [];
  for (const entry of b) {
    const [key] = entry;
    if (offered.has(key) && compare.values(offered.get(key), entry[1])) offered.delete(key);
    else if (isExact(compare, key)) return false;
    else wanted.push(entry);
  }
  // Only under a strict comparison are equal values sure to have the same sketch.
  return (
    wanted.length === 0 ||
    pairUp([...offered], wanted, matches, compare.mode >= Mode.Strict && wanted.length > fewMembers)
  );
}

function pairUp(offered: Entry[], wanted: Entry[], matches: Matcher, grouped: boolean): boolean {
  const groupOf = (entry: Entry) => (grouped ? sketch(entry, sketchDepth + 1) : "");
  const groups = new Map<string, Entry[]>();
  for (const entry of wanted) {
    const name = groupOf(entry);
    const group = groups.get(name);
    if (group) group.push(entry);
    else groups.set(name, [entry]);
  }

  let spare = offered.length - wanted.length;
  let reversed = false;
  for (const entry of offered) {
    const group = groups.get(groupOf(entry)) ?? [];
    const fits = (other: Entry) => matches(entry, other);
    // A partial match depends on which candidate is tried first, so the order is Node's.
    if (!reversed && group.length > 0 && fits(group[0])) {
      group.shift();
      continue;
    }
    const at = group.findLastIndex((other, i) => (i > 0 || reversed) && fits(other));
    reversed = at >= 0 && at === group.length - 1;
    if (at < 0 && --spare < 0) return false;
    if (at >= 0) group.copyWithin(at, -1).pop();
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
