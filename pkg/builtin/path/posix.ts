// POSIX paths, as in Node's `path`. This file is also `avril:path`.

import { validateString } from "../errors/errors.ts";
import {
  collapse,
  extensionOf,
  formatWith,
  lastSegment,
  matchesSlashed,
  type ParsedPath,
  parseAfterRoot,
  withoutSuffix,
  workingDirectory,
} from "./flavor.ts";

export type { ParsedPath };

/** What separates the segments of a path. */
export const sep = "/";
/** What separates the paths in a list such as PATH. */
export const delimiter = ":";

/** Whether the path starts at the root. */
export function isAbsolute(path: string): boolean {
  validateString(path, "path");
  return path.charCodeAt(0) === 47;
}

/** Resolves `.` and `..` and merges repeated slashes. A trailing slash stays. */
export function normalize(path: string): string {
  const absolute = isAbsolute(path);
  const body = collapse(absolute ? path.slice(1) : path, !absolute);
  if (absolute && body === "") return "/";
  return (absolute ? "/" : "") + (body || ".") + (path.endsWith("/") ? "/" : "");
}

/** Joins the parts with slashes and normalizes the result. */
export function join(...parts: string[]): string {
  let joined = "";
  for (let i = 0; i < parts.length; i++) {
    validateString(parts[i], "path");
    if (parts[i] !== "") joined = joined === "" ? parts[i] : `${joined}/${parts[i]}`;
  }
  return normalize(joined);
}

/** The absolute path reached by following each part in turn from the working directory. */
export function resolve(...parts: string[]): string {
  let path = "";
  for (let i = parts.length - 1; i >= -1 && path.charCodeAt(0) !== 47; i--) {
    const part = i < 0 ? workingDirectory() : parts[i];
    if (typeof part !== "string") validateString(part, `paths[${i}]`);
    if (part !== "") path = path === "" ? part : `${part}/${path}`;
  }
  return path.charCodeAt(0) === 47 ? `/${collapse(path.slice(1), false)}` : collapse(path, true) || ".";
}

const folder = (absolute: string): string => (absolute === "/" ? absolute : `${absolute}/`);

/** The path that leads from `from` to `to`. */
export function relative(from: string, to: string): string {
  validateString(from, "from");
  validateString(to, "to");
  const [start, end] = [folder(resolve(from)), folder(resolve(to))];
  let shared = 0;
  for (let i = 0; i < start.length && start.charCodeAt(i) === end.charCodeAt(i); i++) {
    if (start.charCodeAt(i) === 47) shared = i + 1;
  }
  let climb = "";
  for (let i = shared; i < start.length; i++) if (start.charCodeAt(i) === 47) climb += "../";
  return (climb + end.slice(shared)).slice(0, -1);
}

/** The path without its last segment. */
export function dirname(path: string): string {
  const floor = isAbsolute(path) ? 1 : 0;
  const start = lastSegment(path, floor)[0];
  if (start === floor) return floor ? "/" : ".";
  return floor && start === 2 ? "//" : path.slice(0, start - 1);
}

/** The last segment, without `suffix` if it ends in that. */
export function basename(path: string, suffix?: string): string {
  validateString(path, "path");
  const segment = lastSegment(path, 0);
  return withoutSuffix(path.slice(segment[0], segment[1]), path, suffix);
}

/** The last segment's extension with its dot, or "". */
export function extname(path: string): string {
  return extensionOf(basename(path));
}

/** Splits a path into its root, folder, name and extension. */
export function parse(path: string): ParsedPath {
  return parseAfterRoot(path, path, isAbsolute(path) ? 1 : 0);
}

/** The opposite of `parse`. */
export function format(parts: Partial<ParsedPath>): string {
  return formatWith("/", parts);
}

/** Whether the path matches a glob of `*`, `**`, `?`, `[…]` and `{…}`. */
export function matchesGlob(path: string, pattern: string): boolean {
  validateString(path, "path");
  validateString(pattern, "pattern");
  return matchesSlashed(path, pattern);
}
