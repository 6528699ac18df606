// Windows paths, which libraries test on every platform. Each function works on a copy with forward slashes.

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
import posix from "./node-path.ts";

const backslashed = (path: string) => path.replaceAll("/", "\\");

function slashed(path: string, name = "path"): string {
  validateString(path, name);
  return path.replaceAll("\\", "/");
}

/** `device` is a drive or a share, and `floor` is where the root ends. */
function rootOf(path: string): { device: string; absolute: boolean; floor: number } {
  const share = /^\/\/([^/]+)\/+([^/]+)\/?/.exec(path);
  if (share) return { device: `//${share[1]}/${share[2]}`, absolute: true, floor: share[0].length };
  const [root, device, slash] = /^([a-z]:|)(\/?)/i.exec(path) as RegExpExecArray;
  return { device, absolute: slash !== "", floor: root.length };
}

/** In `\\?\` and `\\.\` paths, only that prefix is the device. */
function deviceRootOf(path: string): ReturnType<typeof rootOf> {
  return /^\/\/[.?]\/+[^/]/.test(path) ? { device: path.slice(0, 3), absolute: true, floor: 4 } : rootOf(path);
}

function normalize(input: string): string {
  const path = slashed(input);
  const { device, absolute, floor } = deviceRootOf(path);
  let body = collapse(path.slice(floor), !absolute) || (absolute ? "" : ".");
  if (body !== "" && path.endsWith("/")) body += "/";
  // A relative path must not turn into one on a drive.
  const guard = !absolute && device === "" && (/^[a-z]:/i.test(body) || /:(\/|$)/.test(path)) ? "./" : "";
  return backslashed(guard + device + (absolute ? "/" : "") + body);
}

function resolve(...parts: string[]): string {
  let [device, absolute, body] = ["", false, ""];
  for (let i = parts.length - 1; i >= -1 && !(absolute && device); i--) {
    const path = slashed(i < 0 ? workingDirectory() : parts[i], `paths[${i}]`);
    const root = deviceRootOf(path);
    if (path === "" || (root.device && device && root.device.toLowerCase() !== device.toLowerCase())) continue;
    device ||= root.device;
    if (!absolute) [absolute, body] = [root.absolute, `${path.slice(root.floor)}/${body}`];
  }
  return backslashed(device + (absolute ? "/" : "") + collapse(body, !absolute)) || ".";
}

function lastName(input: string): string {
  const path = slashed(input);
  return input.slice(...lastSegment(path, /^[a-z]:/i.test(path) ? 2 : 0));
}

function toNamespacedPath(path: string): string {
  if (typeof path !== "string" || path === "") return path;
  const resolved = resolve(path);
  if (/^\\\\[^?.]/.test(resolved)) return `\\\\?\\UNC\\${resolved.slice(2)}`;
  return /^[a-z]:\\/i.test(resolved) ? `\\\\?\\${resolved}` : resolved.length <= 2 ? path : resolved;
}

const win32 = {
  resolve,
  normalize,
  isAbsolute: (path: string) => rootOf(slashed(path)).absolute,
  join(...parts: string[]): string {
    const present = parts.map((part) => slashed(part)).filter(Boolean);
    const joined = present.join("/");
    // Only the first part may name a server.
    return normalize(/^\/\/[^/]/.test(present[0] ?? "") ? joined : joined.replace(/^\/+/, "/"));
  },
  relative(from: string, to: string): string {
    const [start, end] = [resolve(slashed(from, "from")), resolve(slashed(to, "to"))];
    const [here, there] = [start, end].map((path) => path.split("\\").filter(Boolean));
    let shared = 0;
    while (shared < here.length && here[shared].toLowerCase() === there[shared]?.toLowerCase()) shared++;
    if (shared === 0 && here.length > 0 && there.length > 0) return end;
    return here.slice(shared).fill("..").concat(there.slice(shared)).join("\\");
  },
  toNamespacedPath,
  dirname: (path: string): string => win32.parse(path).dir || ".",
  basename: (path: string, suffix?: string) => withoutSuffix(lastName(path), path, suffix),
  extname: (path: string) => extensionOf(lastName(path)),
  format: (parts: Partial<ParsedPath>) => formatWith("\\", parts),
  parse: (path: string) => parseAfterRoot(path, slashed(path), rootOf(slashed(path)).floor),
  matchesGlob: (path: string, pattern: string) => matchesSlashed(slashed(path), slashed(pattern, "pattern")),
  sep: "\\",
  delimiter: ";",
  posix,
  _makeLong: toNamespacedPath,
};

export default Object.assign(win32, { win32 });
