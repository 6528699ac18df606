// node:test, a front on the engine.

import type { AnyFunction } from "../../builtin/errors/errors.ts";
import { faceOf } from "./context.ts";
import { type HookName, Kind } from "./entry.ts";
import type { MockTracker } from "./mock.ts";
import { errors, type Flag } from "./options.ts";
import { addEntry, addHook, current } from "./register.ts";

function registrar(kind: Kind) {
  const flagged = (flag?: Flag) => {
    return (...args: unknown[]) => addEntry(kind, undefined, flag, args);
  };
  const flags = { skip: flagged("skip"), todo: flagged("todo"), only: flagged("only") };
  return Object.assign(flagged(), flags, { expectFailure: flagged("expectFailure") });
}

const hook = (name: HookName) => (fn: unknown, options?: object) => addHook(current()[0], name, fn, options);

const unsupported = (what: string) => (): never => {
  throw errors().notSupported(what);
};

// Importing this module reads every export, so `mock` is a stand-in that loads the tracker when it is used.
let tracker: MockTracker | undefined;
const loadTracker = () => (tracker ??= new (require("./mock.ts") as typeof import("./mock.ts")).MockTracker());
const mock: Record<string, unknown> = {
  get timers() {
    return loadTracker().timers;
  },
};
for (const name of ["fn", "method", "getter", "setter", "property", "module", "reset", "restoreAll"] as const) {
  mock[name] = (...args: unknown[]) => (loadTracker()[name] as AnyFunction)(...args);
}

const test = registrar(Kind.Test);
const suite = registrar(Kind.Suite);

export default Object.assign(test, {
  test,
  it: test,
  suite,
  describe: suite,
  before: hook("before"),
  after: hook("after"),
  beforeEach: hook("beforeEach"),
  afterEach: hook("afterEach"),
  mock,
  getTestContext(): object | undefined {
    const entry = current()[0];
    return entry.parent && faceOf(entry);
  },
  assert: {
    register: (name: string, fn: AnyFunction) =>
      (require("./assertions.ts") as typeof import("./assertions.ts")).register(name, fn),
  },
  run: unsupported("run() of node:test"),
  snapshot: {
    setDefaultSnapshotSerializers: unsupported("Snapshot testing"),
    setResolveSnapshotPath: unsupported("Snapshot testing"),
  },
});
