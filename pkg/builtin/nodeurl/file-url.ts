// Between file: URLs and paths.

import { invalidArgType, invalidArgValue, nodeError, validateString } from "../errors/errors.ts";
import { resolve } from "../path/posix.ts";
import { URL } from "../url/url.ts";

interface Options {
  windows?: boolean | undefined;
}

/** Node takes any object shaped like a URL, other than the legacy parser's. */
export function isURL(value: unknown): value is URL {
  const url = value as { href?: string; protocol?: string; auth?: unknown; path?: unknown } | undefined;
  return !!url?.href && !!url.protocol && url.auth === undefined && url.path === undefined;
}

const badPath = (problem: string) => nodeError(TypeError, "ERR_INVALID_FILE_URL_PATH", `File URL path ${problem}`);

function windowsPath({ pathname, hostname }: URL): string {
  if (/%2f|%5c/i.test(pathname)) throw badPath("must not include encoded \\ or / characters");
  const path = decodeURIComponent(pathname.replaceAll("/", "\\"));
  if (hostname !== "") return `\\\\${hostname}${path}`;
  if (!/^\\[a-z]:/i.test(path)) throw badPath("must be absolute");
  return path.slice(1);
}

export function toFileURL(input: unknown): URL {
  const url = typeof input === "string" ? new URL(input) : input;
  if (!isURL(url)) throw invalidArgType("path", ["string", "URL"], input);
  if (url.protocol !== "file:") throw nodeError(TypeError, "ERR_INVALID_URL_SCHEME", "The URL must be of scheme file");
  return url;
}

export function fileURLToPath(input: unknown, options?: Options): string {
  const url = toFileURL(input);
  if (options?.windows) return windowsPath(url);
  if (url.hostname !== "") {
    const { platform } = (require("../process/node-process.ts") as typeof import("../process/node-process.ts")).process;
    throw nodeError(
      TypeError,
      "ERR_INVALID_FILE_URL_HOST",
      `File URL host must be "localhost" or empty on ${platform}`,
    );
  }
  if (/%2f/i.test(url.pathname)) throw badPath("must not include encoded / characters");
  return decodeURIComponent(url.pathname);
}

/** Escapes what the URL parser would take as syntax or drop; it escapes the rest itself. */
function escapePath(path: string): string {
  return path.replace(/[%\\?#[\]^|~ \p{Cc}]/gu, (character) =>
    character === "~" ? "%7E" : encodeURIComponent(character),
  );
}

function windowsURL(path: string): URL {
  const win32 = (require("../path/win32.ts") as typeof import("../path/win32.ts")).default;
  const slashed = (path.startsWith("\\\\") ? path.replace(/^\\\\\?\\UNC/, "\\") : win32.resolve(path)).replaceAll(
    "\\",
    "/",
  );
  const share = /^\/\/([^/]+)(\/.*)?$/s.exec(slashed);
  if (share && !share[2]) throw invalidArgValue("path", path, "Missing UNC resource path");
  const tail = escapePath(share ? share[2] : slashed.replace(/^\/?/, "/"));
  return new URL(`file://${share?.[1] ?? ""}${tail}${/[\\/]$/.test(path) && !tail.endsWith("/") ? "/" : ""}`);
}

export function pathToFileURL(path: string, options?: Options): URL {
  validateString(path, "path");
  if (options?.windows) return windowsURL(path);
  const absolute = resolve(path);
  return new URL(`file://${escapePath(absolute)}${path.endsWith("/") && absolute !== "/" ? "/" : ""}`);
}
