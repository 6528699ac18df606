// What V8 asks for while ES modules run. Loaded only by files that use these features.

import { advanceImport, beginImport, content, contentBytes, describe, fetchImport, resolve } from "ops:modules";
import { evaluateModule, moduleNamespace } from "natives";
import { NativePromise, parseJSON, then, whenDone } from "./core.ts";

export function importDynamically(from: string, specifier: string, attribute: string): Promise<unknown> {
  return new NativePromise((fulfil, reject) => {
    const site: { stack?: string } = {};
    Error.captureStackTrace(site);
    const walk = beginImport(from, specifier, attribute);
    const advance = (): void => {
      let id: number | null;
      try {
        id = advanceImport(walk);
      } catch (error) {
        reject(calledFrom(error as Error, site));
        return;
      }
      if (id === null) {
        whenDone(fetchImport(walk), advance);
        return;
      }
      try {
        then(evaluateModule(id), () => fulfil(moduleNamespace(id)), reject);
      } catch (error) {
        reject(error);
      }
    };
    // The importer's own synchronous code comes first.
    then(new NativePromise<void>((go) => go()), advance);
  });
}

function calledFrom(error: Error, site: { stack?: string }): Error {
  const frames = `${site.stack}`;
  if (frames.includes("\n")) error.stack += frames.slice(frames.indexOf("\n"));
  return error;
}

export function fillImportMeta(meta: Record<string, unknown>, id: number): void {
  const { name, url, path, dir, main } = describe(id);
  if (path) {
    meta.dirname = dir;
    meta.filename = path;
  }
  meta.main = main;
  meta.resolve = (specifier: string): string => resolve(name, `${specifier}`, false);
  meta.url = url;
}

/** The value of a JSON, text or bytes module. */
export function dataValue(id: number): unknown {
  const { format, name } = describe(id);
  if (format === "text") return content(id);
  if (format === "bytes") return contentBytes(id);
  try {
    return parseJSON(content(id));
  } catch (error) {
    throw new SyntaxError(`${name}: ${(error as Error).message}`);
  }
}
