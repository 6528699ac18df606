import { compileFunction as compileBody, runScript } from "natives";
import { notSupported, unsupported, validateArray, validateObject, validateString } from "../errors/errors.ts";
import { contextify, isContext, withinContext } from "./context.ts";

type Options = string | Record<string, unknown> | undefined;

const constants = Object.freeze({
  USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol("vm_dynamic_import_main_context_default"),
  DONT_CONTEXTIFY: Symbol("vm_context_no_contextify"),
});

/** Refuses the options whose absence would change what the code does. */
function read(options: Options = {}): Record<string, unknown> {
  if (typeof options === "string") return { filename: options };
  validateObject(options, "options");
  for (const name of ["timeout", "codeGeneration", "contextCodeGeneration", "parsingContext"]) {
    if (options[name] !== undefined) throw notSupported(`The option "${name}" of node:vm`);
  }
  return options;
}

/** Moves the code to the line and column that stacks should show. */
function shifted(code: string, { lineOffset = 0, columnOffset = 0 }: Record<string, unknown>): string {
  return "\n".repeat(Math.max(lineOffset as number, 0)) + " ".repeat(Math.max(columnOffset as number, 0)) + code;
}

function createContext(sandbox: object | symbol = {}, options?: Options): object {
  read(options);
  if (sandbox === constants.DONT_CONTEXTIFY) return contextify(undefined);
  if (!Array.isArray(sandbox)) validateObject(sandbox, "contextObject");
  return contextify(sandbox);
}

class Script {
  readonly #code: string;
  readonly #name: string;

  constructor(code: string, given?: Options) {
    const options = read(given);
    this.#code = shifted(`${code}`, options);
    this.#name = `${options.filename ?? "evalmachine.<anonymous>"}`;
    runScript(this.#code, this.#name, null);
  }

  runInThisContext(options?: Options): unknown {
    read(options);
    return runScript(this.#code, this.#name);
  }

  runInContext(sandbox: object, options?: Options): unknown {
    read(options);
    return withinContext(sandbox, (global) => runScript(this.#code, this.#name, global));
  }

  runInNewContext(sandbox?: object, options?: Options): unknown {
    return this.runInContext(createContext(sandbox), options);
  }

  createCachedData(): never {
    throw notSupported("vm.Script's createCachedData");
  }
}

function compileFunction(code: string, params: string[] = [], given?: Options): unknown {
  validateString(code, "code");
  validateArray(params, "params");
  const options = read(given);
  return compileBody(shifted(code, options), `${options.filename ?? ""}`, params);
}

export default {
  Script,
  constants,
  createContext,
  compileFunction,
  isContext(value: object): boolean {
    if (!Array.isArray(value)) validateObject(value, "object");
    return isContext(value);
  },
  createScript: (code: string, options?: Options) => new Script(code, options),
  runInThisContext: (code: string, options?: Options) => new Script(code, options).runInThisContext(),
  runInContext: (code: string, sandbox: object, options?: Options) => new Script(code, options).runInContext(sandbox),
  runInNewContext: (code: string, sandbox?: object, options?: Options) =>
    new Script(code, options).runInNewContext(sandbox),
  measureMemory: unsupported("vm.measureMemory"),
};
