// A subtest exists only once its parent runs, so --filter looks for its name in the parent's source.

import { matchesFilter } from "../engine/engine.ts";

const registration = /\b(?:test|it|describe|suite)(?:\.\w+)?\(\s*(["'`])((?:\\.|(?!\1)[^\\\n])*)\1/g;

export function mentionsSubtest(fn: object): boolean {
  const source = Function.prototype.toString.call(fn);
  for (const [, , name] of source.matchAll(registration)) {
    if (matchesFilter(name.replace(/\\(["'`\\])/g, "$1"))) return true;
  }
  return false;
}
