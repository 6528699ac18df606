import { notSupported } from "./errors.ts";

/** Members of a module that exist, so that importing them works, and throw when called. `names` is space-separated. */
export function unsupported(module: string, names: string): Record<string, () => never> {
  const members: Record<string, () => never> = {};
  for (const name of names.split(" ")) {
    // biome-ignore lint/complexity/useArrowFunction: some are classes, which are called with new
    members[name] = function () {
      throw notSupported(`${module}.${name}`);
    };
  }
  return members;
}
