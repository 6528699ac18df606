// CommonJS. The linker calls runMain and importCommonJS by name.

import { evaluateModule, moduleFunction, moduleIsAsync, moduleNamespace, promiseDetails } from "natives";
import { content, describe, type Loaded, load } from "ops:modules";
import { parseJSON, publicValue, table, then } from "../core/core.ts";

const cache = table<{ exports: unknown }>();

function requireModule({ id, name }: Loaded): unknown {
  if (moduleIsAsync(id)) throw new Error(`cannot require() ${name}, which uses top-level await: use import()`);
  const evaluation = evaluateModule(id);
  const [state, result] = promiseDetails(evaluation);
  if (state !== 2) return moduleNamespace(id);
  then(evaluation, parseJSON as never, () => {});
  throw result;
}

function run(loaded: Loaded): unknown {
  const { id, name, path, format } = loaded;
  if (format === "builtin") return publicValue(name);
  if (format === "module") return requireModule(loaded);
  const known = cache[name];
  if (known) return known.exports;
  const module = { exports: format === "json" ? parseJSON(content(id)) : {} };
  cache[name] = module;
  if (format === "commonjs") {
    const requireFrom = (specifier: string): unknown => run(load(name, specifier));
    moduleFunction(id).call(module.exports, module.exports, requireFrom, module, path, path.slice(0, path.lastIndexOf("/")));
  }
  return module.exports;
}

export function importCommonJS(id: number): unknown {
  return run(describe(id));
}

export function runMain(id: number): void {
  run(describe(id));
}
