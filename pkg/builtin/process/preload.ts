// What Node's flags ask for before a program starts.

import { invoke } from "../core/core.ts";
import modules from "../module/node-module.ts";
import { process } from "./node-process.ts";

export interface Preloads {
  require: string[];
  import: string[];
  /** Whether the program is code on the command line. */
  inline: boolean;
}

/** Code on the command line finds Node's modules as globals. */
function exposeBuiltins(names: readonly string[]): void {
  for (const name of names) {
    if (!/^[a-z]\w+$/.test(name) || name === "module" || name in globalThis) continue;
    const set = (value: unknown) => Object.defineProperty(globalThis, name, { value, writable: true });
    Object.defineProperty(globalThis, name, { configurable: true, get: () => process.getBuiltinModule(name), set });
  }
}

export async function preload(preloads: Preloads): Promise<void> {
  if (preloads.inline) exposeBuiltins(modules.builtinModules);
  for (const specifier of preloads.require) modules.createRequire(`${process.cwd()}/`)(specifier);
  for (const specifier of preloads.import) await invoke("core/modules", "importDynamically", "", specifier, "");
}
