// The life of each test and suite. It is written with callbacks, since guests replace Promise and its methods.

import { queueMicrotask } from "../../builtin/core/core.ts";
import * as engine from "../engine/engine.ts";
import { Status } from "../engine/verdict.enum.ts";
import { faceOf } from "./context.ts";
import { type Entry, type Hook, Kind, Phase } from "./entry.ts";
import { invoke, runHook, timeoutOr, watchSignal } from "./invoke.ts";
import { admit } from "./select.ts";

/** Node takes four microtasks to notice that a body has returned, and assertions made meanwhile count. */
function afterMicrotasks(fn: () => void, count = 4): void {
  queueMicrotask(count === 1 ? fn : () => afterMicrotasks(fn, count - 1));
}

const isBuilt = (entry: Entry) => entry.building === 0;
const childrenEnded = (entry: Entry) => entry.ended === (entry.children?.length ?? 0);
export const isDrained = (entry: Entry) =>
  entry.building + entry.preparing === 0 && !entry.incoming && childrenEnded(entry);

/** Starts as many children as may run now. */
export function pump(parent: Entry): void {
  const open = parent.kind === Kind.Suite ? parent.phase === Phase.Running : parent.phase !== Phase.Ended;
  if (open && isBuilt(parent)) {
    admit(parent);
    const children = parent.preparing === 0 ? parent.children : undefined;
    while (children && parent.started < children.length && parent.started - parent.ended < parent.concurrency) {
      begin(children[parent.started++], parent);
    }
  }
  parent.check();
}

/** As in Node, tests start inside a microtask, and no tick or timer runs between those that do not wait. */
export function pumpLater(parent: Entry): void {
  if (parent.pumpQueued) return;
  parent.pumpQueued = true;
  afterMicrotasks(() => {
    parent.pumpQueued = false;
    pump(parent);
  });
}

function begin(entry: Entry, parent: Entry): void {
  const { node } = entry;
  if (node.failed || (entry.skip !== false && !entry.fn) || skipAfterBail(entry, parent)) {
    end(entry);
    return;
  }
  entry.phase = Phase.Preparing;
  engine.start(node, 1 / 0, (cause) => interrupt(entry, cause !== "uncaught"));
  if (entry.signal) entry.unsubscribe = watchSignal(node, entry.signal, () => interrupt(entry, true));
  if (node.failed) {
    end(entry);
    return;
  }
  if (parent.failedSetup) {
    engine.passFailure(parent.failedSetup, node);
    parent.setupBlamed ||= entry.todo === false && entry.skip === false && !entry.expectation;
  }
  if (entry.kind === Kind.Suite) entry.hold(() => prepareSuite(entry), isBuilt);
  else if (engine.settings().noRun) end(entry);
  else runHooks(entry, eachHooks(entry, "beforeEach"), () => runBody(entry));
}

/** A test that is running keeps its subtests, which are part of its body. */
function skipAfterBail(entry: Entry, parent: Entry): boolean {
  const reason = parent.kind === Kind.Test ? undefined : engine.bailReason();
  if (reason) entry.skip = reason;
  return !!reason;
}

/** Stops waiting for the body. The entry's node has failed. */
function interrupt(entry: Entry, cancelled: boolean): void {
  entry.cancelled ||= cancelled;
  entry.controller?.abort();
  if (entry.phase === Phase.Running || (cancelled && entry.phase === Phase.Preparing)) entry.resume();
}

/** The ancestors' hooks for a test: outermost first before it, and innermost first after it. */
function eachHooks(test: Entry, name: "beforeEach" | "afterEach"): Hook[] {
  const found: Hook[] = [];
  const visit = (level: Entry | undefined): void => {
    if (!level) return;
    if (name === "beforeEach") visit(level.parent);
    const own = level.hooks?.[name];
    for (let i = 0; own && i < own.length; i++) found[found.length] = own[i];
    if (name === "afterEach") visit(level.parent);
  };
  visit(test.parent);
  return found;
}

/** Runs hooks in turn until one fails. Those that set up also stop when the entry has failed. */
export function runHooks(entry: Entry, hooks: Hook[] | undefined, next: () => void, at = 0): void {
  const settingUp = entry.phase === Phase.Preparing;
  if (!hooks || at >= hooks.length || engine.settings().noRun || (settingUp && entry.node.failed)) {
    next();
    return;
  }
  let giveUp: (() => void) | undefined;
  entry.hold(() => giveUp?.());
  giveUp = runHook(hooks[at], entry, faceOf(entry), (failed) => {
    entry.next = undefined;
    if (failed) engine.passFailure(failed, entry.node);
    queueMicrotask(() => (failed ? next() : runHooks(entry, hooks, next, at + 1)));
  });
}

function prepareSuite(suite: Entry): void {
  if (suite.failedSetup) engine.passFailure(suite.failedSetup, suite.node);
  admit(suite);
  runHooks(suite, suite.hooks?.before, () => {
    if (suite.node.failed) return close(suite);
    suite.phase = Phase.Running;
    if (suite.timeout !== undefined) engine.limit(suite.node, suite.timeout);
    suite.hold(() => close(suite), isDrained);
    pump(suite);
  });
}

function runBody(test: Entry): void {
  if (test.node.failed) {
    close(test);
    return;
  }
  test.phase = Phase.Running;
  const timeout = timeoutOr(test.timeout);
  if (timeout < 1 / 0) engine.limit(test.node, timeout);
  const next = () => awaitSubtests(test);
  const over = () => afterMicrotasks(() => test.next === next && test.resume());
  test.hold(next);
  if (test.fn) invoke(test.node, test.context, test.fn, faceOf(test), over);
  else over();
}

function awaitSubtests(test: Entry): void {
  const checkPlan = (): void => {
    if (test.plan && !test.node.failed) test.plan.settle(() => close(test));
    else close(test);
  };
  // As in Node, a test waits for its subtests only until the first moment at which all have ended.
  if (test.node.failed || test.caughtUp) checkPlan();
  else test.hold(checkPlan, isDrained);
}

function close(entry: Entry): void {
  const wasTimed = entry.phase === Phase.Running && timeoutOr(entry.timeout) < 1 / 0;
  entry.phase = Phase.Closing;
  if (wasTimed) engine.limit(entry.node, 1 / 0);
  const each = entry.kind === Kind.Test ? eachHooks(entry, "afterEach") : undefined;
  runHooks(entry, each, () => runHooks(entry, entry.hooks?.after, () => dismissChildren(entry)));
}

function dismissChildren(entry: Entry): void {
  if (isDrained(entry)) {
    end(entry);
    return;
  }
  const dismiss = (): void => {
    cancelChildren(entry);
    entry.hold(() => end(entry), childrenEnded);
  };
  if (entry.node.failed) {
    dismiss();
    return;
  }
  // Subtests that need no timer and no I/O still get to finish.
  entry.hold(dismiss, isDrained);
  const { setImmediate } = require("../../builtin/timers/timers.ts") as typeof import("../../builtin/timers/timers.ts");
  setImmediate(() => entry.next === dismiss && entry.resume());
}

function cancelChildren(parent: Entry): void {
  parent.phase = Phase.Ended;
  admit(parent);
  const children = parent.children ?? [];
  const { started } = parent;
  parent.started = children.length;
  for (let i = 0; i < children.length; i++) {
    const child = children[i];
    if (child.phase === Phase.Ended) continue;
    if (i >= started) skipAfterBail(child, parent);
    if (child.skip === false && !engine.settings().noRun) {
      const fate = i < started ? "was cancelled because it did not finish before" : "never ran because of";
      engine.failWith(child.node, `Error: the test ${fate} its parent "${parent.name}"`);
    }
    if (i < started) {
      interrupt(child, true);
    } else {
      child.cancelled = true;
      cancelChildren(child);
      end(child);
    }
  }
}

function end(entry: Entry): void {
  const { node, skip, todo } = entry;
  const parent = entry.parent as Entry;
  if (!isDrained(entry) && entry.phase !== Phase.Ended) cancelChildren(entry);
  entry.phase = Phase.Ended;
  try {
    entry.unsubscribe?.();
    entry.controller?.abort();
    entry.mock?.reset();
  } catch (error) {
    engine.fail(node, error);
  }
  const count = node.failedChildren;
  if (count > 0)
    engine.failWith(
      node,
      `due to ${count} failed ${entry.kind === Kind.Suite ? "test" : "subtest"}${count > 1 ? "s" : ""}`,
    );

  if (engine.settings().noRun) {
    engine.end(node, Status.Listed);
  } else if (skip !== false) {
    // Node counts a test that skips itself and then fails as skipped, yet fails its parent.
    if (node.failed && entry.kind === Kind.Test) {
      engine.forgive(node, "failed after being skipped");
      if (node.parent && todo === false) node.parent.failedChildren++;
    }
    engine.end(node, Status.Ignored, skip);
  } else if (todo !== false) {
    engine.end(node, Status.Todo, todo);
  } else {
    if (entry.kind === Kind.Test && !entry.cancelled) entry.expectation?.(node);
    engine.end(node);
  }

  entry.fn = entry.mock = undefined;
  entry.resolve?.(undefined);
  parent.ended++;
  parent.caughtUp ||= isDrained(parent);
  pumpLater(parent);
}
