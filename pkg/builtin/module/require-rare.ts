// The parts of CommonJS that most files never reach.

import { builtinModules, type Loaded } from "ops:modules";
import { compileFunction, evaluateModule, moduleIsAsync, moduleNamespace, promiseDetails, runScript } from "natives";
import { then } from "../core/core.ts";
import { invalidArgValue, nodeError, validateString } from "../errors/errors.ts";
import { dirname, locate, Module, type Parent, rewrapped } from "./require.ts";

const resolvePath = (path: string): string => (require("node:path") as { resolve(path: string): string }).resolve(path);
const isRelative = (request: string): boolean => /^\.\.?(\/|$)/.test(request);
const isMissing = (error: unknown): boolean => (error as { code?: string }).code === "MODULE_NOT_FOUND";

export function refuseID(id: unknown, name: string): never {
  validateString(id, name);
  throw invalidArgValue(name, id, "must be a non-empty string");
}

export function isBuiltin(name: string): boolean {
  const names = builtinModules();
  return typeof name === "string" && (names.includes(name) || names.includes(name.replace(/^node:/, "")));
}

export function readSource(filename: string): string {
  return (require("node:fs") as { readFileSync(path: string, encoding: string): string }).readFileSync(
    filename,
    "utf8",
  );
}

export function compileWrapper(source: string, filename: string): (...args: unknown[]) => unknown {
  const body = source.replace(/^\uFEFF?#!/, "//");
  if (rewrapped()) return runScript(Module.wrap(body), filename) as () => unknown;
  return compileFunction(body, `${filename ?? ""}`, ["exports", "require", "module", "__filename", "__dirname"]);
}

/** What `require` gives for an ES module. */
export function requireESM({ id, name }: Loaded): unknown {
  if (moduleIsAsync(id)) {
    const message = `require() cannot load ${name}, whose graph has a top-level await: use import()`;
    throw nodeError(Error, "ERR_REQUIRE_ASYNC_MODULE", message);
  }
  let evaluation: Promise<void>;
  try {
    evaluation = evaluateModule(id);
  } catch {
    // It is linked by now, and the module's own errors reject the promise, which leaves one cause.
    throw nodeError(Error, "ERR_REQUIRE_CYCLE_MODULE", `require() cannot load ${name} in a cycle: use import`);
  }
  const [state, failure] = promiseDetails(evaluation);
  if (state === 2) {
    // It is thrown here, so it is not an unhandled rejection too.
    const ignore = (): void => {};
    then(evaluation, ignore, ignore);
    throw failure;
  }
  const namespace = moduleNamespace(id);
  if ("module.exports" in namespace) return namespace["module.exports"];
  if (!("default" in namespace) || "__esModule" in namespace) return namespace;
  // Compiled importers look for this mark before they take `default`.
  const marked = Object.create(null, { [Symbol.toStringTag]: { value: "Module" } });
  for (const key of ["__esModule", ...Object.keys(namespace)].sort()) {
    Object.defineProperty(marked, key, { enumerable: true, get: () => key === "__esModule" || namespace[key] });
  }
  return Object.seal(marked);
}

export function nodeModulePaths(from: string): string[] {
  const paths: string[] = [];
  for (let dir = resolvePath(from); dir !== "/"; dir = dirname(dir)) {
    if (!dir.endsWith("/node_modules")) paths.push(`${dir}/node_modules`);
  }
  return [...paths, "/node_modules"];
}

export function lookupPaths(request: string, parent: Parent): string[] | null {
  validateString(request, "request");
  if (isBuiltin(request)) return null;
  if (isRelative(request)) return [parent?.filename ? dirname(parent.filename) : "."];
  return [...(parent?.paths ?? []), ...Module.globalPaths];
}

/** The first of the requests that exists. */
export function locateAny(requests: [from: string, request: string][]): string | undefined {
  for (const [from, request] of requests) {
    try {
      return locate(from, request);
    } catch (error) {
      if (!isMissing(error)) throw error;
    }
  }
  return undefined;
}

/** `require.resolve` with the `paths` option. */
export function resolveFrom(request: string, parent: Parent, paths: unknown): string {
  if (!Array.isArray(paths)) throw invalidArgValue("options.paths", paths);
  const fixed = request.startsWith("/") || isBuiltin(request);
  const found = locateAny(fixed ? [["/", request]] : paths.map((dir) => [`${resolvePath(dir)}/`, request]));
  if (found !== undefined) return found;
  throw withStack(Object.assign(new Error(`Cannot find module '${request}'`), { code: "MODULE_NOT_FOUND" }), parent);
}

/** After Go has found nothing, tries the extensions and folders that the guest has added. */
export function resolveFurther(request: string, parent: Parent, error: unknown): string {
  if (!isMissing(error)) throw error;
  const from = parent?.filename ?? "";
  const places = [request];
  if (!isRelative(request) && !request.startsWith("/")) {
    const standard = from.startsWith("/") ? nodeModulePaths(dirname(from)) : [];
    const added = [...(parent?.paths ?? []), ...Module.globalPaths].filter((dir) => !standard.includes(dir));
    places.push(...added.map((dir) => `${resolvePath(dir)}/${request}`));
  }
  const extensions = Object.keys(Module._extensions).filter((name) => ![".js", ".json", ".node"].includes(name));
  const endings = ["", ...extensions, ...extensions.map((name) => `/index${name}`)];
  const candidates = places.flatMap((place) => endings.map((ending): [string, string] => [from, place + ending]));
  const found = locateAny(candidates.slice(1));
  if (found !== undefined) return found;
  throw withStack(error as Error, parent);
}

function withStack(error: Error, parent: Parent): Error {
  const chain = new Set<Module>();
  for (let module = parent; module && !chain.has(module); module = module.parent) chain.add(module);
  return Object.assign(error, { requireStack: [...chain].map((module) => module.filename ?? module.id) });
}
