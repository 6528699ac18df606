// The root of a file's tests, and the file's end.

import { now } from "natives";
import { alive, hooks, later, NativeError } from "../../builtin/core/core.ts";
import * as engine from "../engine/engine.ts";
import { Entry, Kind, Phase } from "./entry.ts";
import { isDrained, runHooks } from "./schedule.ts";

const looseEnds = () => require("../engine/loose-ends.ts") as typeof import("../engine/loose-ends.ts");

let rootFor: engine.Settings | undefined;
let fileRoot: Entry;

export function root(): Entry {
  const settings = engine.settings();
  if (!settings) throw new NativeError("node:test runs tests only under `avril test`");
  if (rootFor !== settings) {
    rootFor = settings;
    fileRoot = new Entry(Kind.Root, undefined);
    fileRoot.phase = Phase.Running;
    fileRoot.runOnly = true;
  }
  return fileRoot;
}

const isEmpty = (file: Entry) => !file.children && !file.incoming && engine.reliesOnResident();

const stateOf = (file: Entry) => (isEmpty(file) ? "empty" : file.children || file.incoming ? "tests" : "script");

let quietSince = 0;
let quietAfter = -1;

/** When a test or a hook last ended, so that the stages of a file's end share one wait. */
function lastActivity(): number {
  if (quietAfter !== engine.progress()) {
    quietAfter = engine.progress();
    quietSince = now();
  }
  return quietSince;
}

/** An avril:test file may import node:test for its mocks alone. */
const isBorrowed = (file: Entry) => engine.hasFronts() && !file.children;

/** Calls `next` when no test is left, and nothing is pending that may yet register one or fail. */
function settle(file: Entry, next: () => void): void {
  const resume = () => (isDrained(file) ? next() : settle(file, next));
  const linger = (): void => {
    if (!alive()) resume();
    else if (isBorrowed(file)) looseEnds().catchLateTests(true, resume);
    else looseEnds().linger(lastActivity(), stateOf(file), () => !isDrained(file), resume);
  };
  file.hold(() => later(linger), isDrained);
}

function run(done: () => void): void {
  const file = root();
  quietAfter = -1;
  const finish = (): void => {
    if (!alive()) quietAfter = -1;
    if (hooks.lifecycle) later(() => hooks.lifecycle?.("beforeExit"));
    settle(file, () => {
      if (file.failedSetup && !file.setupBlamed) engine.passFailure(file.failedSetup, undefined);
      if (alive() && !isBorrowed(file)) looseEnds().reportAbandoned(isEmpty(file));
      done();
    });
  };
  const tearDown = () => runHooks(file, file.hooks?.after, () => settle(file, finish));
  // The `after` hooks close what would be waited for, so they go first unless the tests are still to come.
  if (file.children || file.incoming) file.hold(tearDown, isDrained);
  else settle(file, tearDown);
}

function unstick(): boolean {
  return looseEnds().awaitUnreferenced() || engine.interruptStuck();
}

engine.setResident({ run, unstick, catchUp: (next) => root().hold(next, isDrained) });
