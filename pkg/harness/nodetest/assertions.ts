// t.assert: node:assert's functions, counted toward the test's plan.

import { assertions } from "../../builtin/assert/node-assert.ts";
import { apply } from "../../builtin/core/core.ts";
import type { AnyFunction } from "../../builtin/errors/errors.ts";

const errors = () => require("../../builtin/errors/errors.ts") as typeof import("../../builtin/errors/errors.ts");
const onMocks = () => require("./mock-assertions.ts") as typeof import("./mock-assertions.ts");

const methods: Record<string, AnyFunction> = { __proto__: null as never, ...assertions };
for (const name of ["called", "callCount", "lastCalledWith", "nthCalledWith"] as const) {
  methods[name] = (...args) => apply(onMocks()[name], undefined, args);
}
for (const name of ["snapshot", "fileSnapshot"]) {
  methods[name] = () => {
    throw errors().notSupported(`t.assert.${name}()`);
  };
}

export function register(name: string, fn: AnyFunction): void {
  if (typeof name !== "string") throw errors().invalidArgType("name", "string", name);
  if (typeof fn !== "function") throw errors().invalidArgType("fn", "Function", fn);
  methods[name] = fn;
}

export function bind(t: object, plan: { count(): void } | undefined): object {
  const bound: Record<string, AnyFunction> = { __proto__: null as never };
  for (const name in methods) {
    bound[name] = (...args) => {
      plan?.count();
      return apply(methods[name], t, args);
    };
  }
  return bound;
}
