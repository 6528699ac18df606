// node:module

import { builtinModules } from "ops:modules";
import { syncBuiltinExports } from "natives";
import { invalidArgValue, notSupported } from "../errors/errors.ts";
import { dirname, Module, makeRequire, type Parent } from "./require.ts";

type Rare = typeof import("./require-rare.ts");
const rare = (): Rare => require("./require-rare.ts") as Rare;

function createRequire(location: string | { href: string }): (id: string) => unknown {
  const text = typeof location === "string" ? location : location?.href;
  const local = typeof text === "string" && /^file:(?:\/\/(?:localhost)?)?(\/[^?#]*)/.exec(text);
  if (!local && (typeof text !== "string" || !/^(\/|https?:)/.test(text))) {
    throw invalidArgValue("filename", location, "must be a file URL object, file URL string, or absolute path string");
  }
  const path = local ? decodeURIComponent(local[1]) : text;
  const module = new Module(path.endsWith("/") ? `${path}noop.js` : path);
  module.filename = module.id;
  module.path = dirname(module.id);
  return makeRequire(module);
}

function findPath(request: string, paths: string[] | null): string | false {
  const places = request.startsWith("/") ? [request] : (paths ?? []).map((dir) => `${dir}/${request}`);
  return rare().locateAny(places.map((place) => ["", place])) ?? false;
}

function initPaths(): void {
  const { env } = require("node:process") as { env: Record<string, string | undefined> };
  Module.globalPaths = (env.NODE_PATH ?? "").split(":").filter(Boolean);
}

function lacking(name: string): () => never {
  // Some are called with `new`, which an arrow would refuse for another reason.
  return function unsupported() {
    throw notSupported(`module.${name}`);
  };
}

const compileCacheStatus = { FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 };

export default Object.assign(Module, {
  Module,
  createRequire,
  builtinModules: builtinModules(),
  isBuiltin: (name: string): boolean => rare().isBuiltin(name),
  syncBuiltinESMExports: (): void => syncBuiltinExports(),
  _findPath: findPath,
  _initPaths: initPaths,
  _pathCache: Object.create(null),
  _resolveLookupPaths: (request: string, parent: Parent): string[] | null => rare().lookupPaths(request, parent),
  constants: { compileCacheStatus },
  // avril's own cache is always on, and is written when a file ends.
  enableCompileCache: () => ({ status: compileCacheStatus.ALREADY_ENABLED }),
  flushCompileCache: (): void => {},
  getCompileCacheDir: (): undefined => undefined,
  // Stacks are mapped already. This is Node's answer when it has not been asked to keep maps.
  findSourceMap: (): undefined => undefined,
  findPackageJSON: lacking("findPackageJSON"),
  register: lacking("register"),
  registerHooks: lacking("registerHooks"),
  runMain: lacking("runMain"),
  SourceMap: lacking("SourceMap"),
  stripTypeScriptTypes: lacking("stripTypeScriptTypes"),
});
