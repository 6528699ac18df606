// CommonJS, in the steps that Node exposes and that mocking libraries replace. Go resolves, authorises and compiles.
// The linker calls runMain and importCommonJS by name.

import { content, describe, type Loaded, load, resolve } from "ops:modules";
import { moduleFunction } from "natives";
import { apply, parseJSON, publicValue, table } from "../core/core.ts";

type Rare = typeof import("./require-rare.ts");
const rare = (): Rare => require("./require-rare.ts") as Rare;

export type Parent = Module | null | undefined;
export interface ResolveOptions {
  paths?: string[];
}
type Handler = (module: Module, filename: string) => void;

const decodePath = decodeURIComponent;
/** The request that each file was last found by. Go loads by it, since a literal carries authority that a path lacks. */
const requests = table<[from: string, request: string]>();
/** Modules that the linker has loaded already, until they run. */
const linked = table<Loaded>();
/** Filenames by folder and request, good for as long as the module stays in the cache. */
const resolved = table<string>();
/** The scripts of the builtins that have been required. */
const builtins = table<string>();
let main: Module | undefined;

export const dirname = (path: string): string => path.slice(0, path.lastIndexOf("/")) || "/";
const nameOf = (parent: Parent): string => parent?.filename ?? "";

/** Resolves by Go's rules alone. A builtin keeps the name that it was asked for by. */
export function locate(from: string, request: string): string {
  const url = resolve(from, request, true);
  if (url === `node:${request}`) return request;
  const filename = url.startsWith("file://") ? decodePath(url.slice("file://".length).split(/[?#]/, 1)[0]) : url;
  requests[filename] = [from, request];
  return filename;
}

function fetchModule(parent: Parent, filename: string): Loaded {
  const request = requests[filename];
  const loaded = linked[filename] ?? (request && load(request[0], request[1]));
  linked[filename] = undefined;
  return loaded && (!loaded.path || loaded.path === filename) ? loaded : load(nameOf(parent), filename);
}

export function callWrapper(module: Module, body: (...args: unknown[]) => unknown, filename: string): unknown {
  return apply(body, module.exports, [module.exports, makeRequire(module), module, filename, dirname(filename)]);
}

function evaluate(module: Module, filename: string): void {
  const hooked = module._compile !== compile || rewrapped();
  let loaded: Loaded;
  try {
    loaded = fetchModule(module.parent, filename);
  } catch (error) {
    // A hook may be there to compile syntax that V8 lacks.
    if (!hooked || (error as Error).name !== "SyntaxError") throw error;
    module._compile(rare().readSource(filename), filename);
    return;
  }
  if (loaded.format === "module") {
    // An ES module has no partial exports, so a require in a cycle must not find it in the cache.
    const cached = Module._cache[filename] === module && delete Module._cache[filename];
    module.exports = rare().requireESM(loaded);
    if (cached) Module._cache[filename] = module;
  } else if (loaded.format === "json") {
    try {
      module.exports = parseJSON(content(loaded.id));
    } catch (error) {
      throw new SyntaxError(`${filename}: ${(error as Error).message}`);
    }
  } else if (hooked) {
    module._compile(content(loaded.id), filename);
  } else {
    callWrapper(module, moduleFunction(loaded.id), filename);
  }
}

function adopt(parent: Parent, child: Module): void {
  if (parent?.children && !parent.children.includes(child)) parent.children.push(child);
}

function instantiate(filename: string, parent: Parent, isMain: boolean): unknown {
  const module = new Module(isMain ? "." : filename, parent);
  module.path = dirname(filename);
  if (isMain) main = module;
  Module._cache[filename] = module;
  let failed = true;
  try {
    module.load(filename);
    failed = false;
  } finally {
    if (failed) {
      delete Module._cache[filename];
      const at = parent?.children?.indexOf(module) ?? -1;
      if (at >= 0) parent?.children.splice(at, 1);
    }
  }
  return module.exports;
}

function loadModule(request: string, parent?: Parent, isMain = false): unknown {
  const key = `${parent?.path}\0${request}`;
  const known = parent?.filename ? resolved[key] : undefined;
  const isFresh = known !== undefined && (Module._cache[known] !== undefined || builtins[known] !== undefined);
  const filename =
    isFresh && Module._resolveFilename === resolveFilename ? known : Module._resolveFilename(request, parent, isMain);
  resolved[key] = Module._resolveFilename === resolveFilename ? filename : undefined;
  const cached = filename.startsWith("node:") ? undefined : Module._cache[filename];
  if (cached) {
    adopt(parent, cached);
    return cached.exports;
  }
  if (filename[0] !== "/" && !builtins[filename]) {
    const loaded = load(nameOf(parent), requests[filename]?.[1] ?? filename);
    if (loaded.format === "builtin") builtins[filename] = loaded.name;
  }
  const script = builtins[filename];
  return script ? publicValue(script) : instantiate(filename, parent, isMain);
}

function resolveFilename(request: string, parent?: Parent, _isMain?: boolean, options?: ResolveOptions): string {
  if (options?.paths !== undefined) return rare().resolveFrom(request, parent, options.paths);
  try {
    return locate(nameOf(parent), request);
  } catch (error) {
    return rare().resolveFurther(request, parent, error);
  }
}

const head = "(function (exports, require, module, __filename, __dirname) { ";
const tail = "\n});";
const wrap = (script: string): string => Module.wrapper[0] + script + Module.wrapper[1];
export const rewrapped = (): boolean =>
  Module.wrap !== wrap || Module.wrapper[0] !== head || Module.wrapper[1] !== tail;

function handlers(): Record<string, Handler | undefined> {
  const all = table<Handler>();
  all[".js"] = all[".json"] = all[".node"] = evaluate;
  return all;
}

export class Module {
  static _cache = table<Module>();
  static _extensions = handlers();
  static _load = loadModule;
  static _resolveFilename = resolveFilename;
  static _nodeModulePaths = (dir: string): string[] => rare().nodeModulePaths(dir);
  static globalPaths: string[] = [];
  static wrapper = [head, tail];
  static wrap = wrap;

  id: string;
  path: string;
  exports: unknown = {};
  filename: string | null = null;
  loaded = false;
  children: Module[] = [];
  #parent: Parent;
  #paths: string[] | undefined;

  constructor(id = "", parent?: Parent) {
    this.id = id;
    this.path = id.includes("/") ? dirname(id) : ".";
    this.#parent = parent;
    parent?.children?.push(this);
  }

  get parent(): Parent {
    return #parent in this ? this.#parent : undefined;
  }

  set parent(parent: Parent) {
    this.#parent = parent;
  }

  /** Made on first use, since Go does the searching. */
  get paths(): string[] | undefined {
    if (!(#paths in this)) return undefined;
    if (this.filename) this.#paths ??= Module._nodeModulePaths(dirname(this.filename));
    return this.#paths;
  }

  set paths(paths: string[] | undefined) {
    this.#paths = paths;
  }

  require(id: string): unknown {
    if (typeof id !== "string" || id === "") rare().refuseID(id, "id");
    return Module._load(id, this, false);
  }

  load(filename: string): void {
    this.filename = filename;
    // The longest registered extension wins. A leading dot starts none.
    let handler: Handler | undefined;
    for (let dot = filename.lastIndexOf("/") + 1; !handler && dot >= 0;) {
      dot = filename.indexOf(".", dot + 1);
      if (dot >= 0) handler = Module._extensions[filename.slice(dot)];
    }
    apply(handler ?? Module._extensions[".js"] ?? evaluate, Module._extensions, [this, filename]);
    this.loaded = true;
  }

  _compile(source: string, filename: string): unknown {
    return callWrapper(this, rare().compileWrapper(source, filename), filename);
  }
}

const compile = Module.prototype._compile;

export function makeRequire(module: Module): (id: string) => unknown {
  // Not called `require`, which the bundler would take for its own.
  const load = { require: (id: string): unknown => module.require(id) }.require as Require;
  const resolve = (request: string, options?: ResolveOptions): string => {
    if (typeof request !== "string") rare().refuseID(request, "request");
    return Module._resolveFilename(request, module, false, options);
  };
  resolve.paths = (request: string): string[] | null => rare().lookupPaths(request, module);
  load.resolve = resolve;
  load.main = main;
  load.extensions = Module._extensions;
  load.cache = Module._cache;
  return load;
}

type Require = ((id: string) => unknown) & Record<"resolve" | "main" | "extensions" | "cache", unknown>;

function run(id: number, isMain: boolean): unknown {
  const loaded = describe(id);
  const filename = loaded.path || loaded.url;
  const cached = Module._cache[filename];
  if (cached) return cached.exports;
  linked[filename] = loaded;
  return instantiate(filename, isMain ? null : undefined, isMain);
}

export function importCommonJS(id: number): unknown {
  return run(id, false);
}

export function runMain(id: number): void {
  run(id, true);
}

/** The entry, if that is CommonJS. */
export function mainModule(): Module | undefined {
  return main;
}
