import * as ops from "ops:fs";
import { notSupported, validateString } from "../errors/errors.ts";
import * as path from "../path/posix.ts";
import { type PathLike, toPath } from "./arguments.ts";
import { type Dirent, direntOf, type Stats, statPath } from "./stats.ts";

export interface GlobOptions {
  cwd?: PathLike;
  exclude?: string[] | ((entry: string | Dirent) => boolean);
  withFileTypes?: boolean;
}

function validatePattern(pattern: unknown): asserts pattern is string {
  validateString(pattern, "patterns");
  if (/[?*+@!]\(.*\)/.test(pattern)) throw notSupported(`The extended glob "${pattern}"`);
}

export function glob(patterns: string | string[], options: GlobOptions = {}): (string | Dirent)[] {
  const root = path.resolve(toPath(options.cwd ?? "."));
  const { exclude = [], withFileTypes } = options;
  const describe = (match: string): string | Dirent => {
    if (!withFileTypes) return match;
    const full = path.resolve(root, match);
    return direntOf(path.basename(full), statPath(full, false) as Stats, path.dirname(full));
  };
  // Leaving a folder out leaves out all that is in it.
  const isExcluded = (match: string): boolean => {
    if (match === "." || match === "/") return false;
    if (isExcluded(path.dirname(match))) return true;
    return Array.isArray(exclude) ? exclude.some((rule) => ops.globMatches(rule, match)) : exclude(describe(match));
  };
  const matches = [patterns].flat().flatMap((pattern) => {
    validatePattern(pattern);
    return ops.glob(root, pattern);
  });
  return [...new Set(matches)].filter((match) => !isExcluded(match)).map(describe);
}
