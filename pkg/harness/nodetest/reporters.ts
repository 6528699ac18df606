// node:test/reporters: it imports, but avril has its own reporter.

import { notSupported } from "../../builtin/errors/errors.ts";

function unsupported(name: string) {
  return function reporter(): never {
    throw notSupported(`The ${name} reporter of node:test`);
  };
}

export default Object.fromEntries(["dot", "junit", "lcov", "spec", "tap"].map((name) => [name, unsupported(name)]));
