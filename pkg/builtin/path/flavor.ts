// What POSIX and Windows paths have in common, given how each finds its root and its separators.

import { globMatches } from "ops:fs";
import { hooks } from "../core/core.ts";
import { validateObject, validateString } from "../errors/errors.ts";
import { workingDirectory as realDirectory } from "../process/cwd.ts";

export interface ParsedPath {
  root: string;
  dir: string;
  base: string;
  ext: string;
  name: string;
}

/** Resolves `.` and `..` in slash-separated segments. The result has no slash at either end. */
export function collapse(path: string, mayClimb: boolean): string {
  if (!path.includes("/.") && !path.includes("//") && !/^[./]/.test(path) && !path.endsWith("/")) return path;
  let kept = "";
  // The length of the leading "../..", which a later ".." cannot undo.
  let floor = 0;
  for (let start = 0, end = 0; start < path.length; start = end + 1) {
    end = path.indexOf("/", start);
    if (end < 0) end = path.length;
    const segment = path.slice(start, end);
    if (segment !== "..") {
      if (segment !== "" && segment !== ".") kept = kept === "" ? segment : `${kept}/${segment}`;
    } else if (kept.length > floor) {
      kept = kept.slice(0, Math.max(kept.lastIndexOf("/"), 0));
    } else if (mayClimb) {
      kept = kept === "" ? ".." : `${kept}/..`;
      floor = kept.length;
    }
  }
  return kept;
}

/** Where the last segment starts and ends, in a path whose root ends at `floor`. */
export function lastSegment(path: string, floor: number): [start: number, end: number] {
  let end = path.length;
  while (end > floor && path.charCodeAt(end - 1) === 47) end--;
  let start = end;
  while (start > floor && path.charCodeAt(start - 1) !== 47) start--;
  return [start, end];
}

export function extensionOf(base: string): string {
  const dot = base.lastIndexOf(".");
  return dot <= 0 || base === ".." ? "" : base.slice(dot);
}

export function withoutSuffix(base: string, path: string, suffix: string | undefined): string {
  if (suffix === undefined) return base;
  validateString(suffix, "suffix");
  if (suffix === path) return "";
  return suffix !== base && base.endsWith(suffix) ? base.slice(0, base.length - suffix.length) : base;
}

/** `slashed` is `path` with every separator a slash. */
export function parseAfterRoot(path: string, slashed: string, floor: number): ParsedPath {
  const [start, end] = lastSegment(slashed, floor);
  const root = path.slice(0, floor);
  const base = path.slice(start, end);
  const ext = extensionOf(base);
  return {
    root,
    dir: start > floor ? path.slice(0, start - 1) : root,
    base,
    ext,
    name: base.slice(0, base.length - ext.length),
  };
}

export function formatWith(separator: string, parts: Partial<ParsedPath>): string {
  validateObject(parts, "pathObject");
  const { root, ext } = parts;
  const dir = parts.dir || root;
  const base = parts.base || `${parts.name || ""}${ext && ext[0] !== "." ? "." : ""}${ext || ""}`;
  return !dir ? base : dir === root ? dir + base : dir + separator + base;
}

export function workingDirectory(): string {
  // Tests replace process.cwd, which they can only have done once that module has set its hooks.
  if (!hooks.lifecycle) return realDirectory();
  return (require("../process/node-process.ts") as typeof import("../process/node-process.ts")).process.cwd();
}

export function matchesSlashed(path: string, pattern: string): boolean {
  return globMatches(pattern, path);
}
