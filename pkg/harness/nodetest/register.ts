// Adds tests, suites and hooks to the current file.

import { NativeError, NativePromise } from "../../builtin/core/core.ts";
import * as engine from "../engine/engine.ts";
import { Role } from "../engine/verdict.enum.ts";
import { faceOf } from "./context.ts";
import { type Entry, type HookName, Kind, Phase } from "./entry.ts";
import { root } from "./file.ts";
import { runHook } from "./invoke.ts";
import { type Flag, readEntry, readHook } from "./options.ts";
import { pump, pumpLater } from "./schedule.ts";
import { classify } from "./select.ts";

/** The entry whose code is running, and whether that code has been left behind by it. */
export function current(): [entry: Entry, late: boolean] {
  const node = engine.owner();
  return node?.subject ? [node.subject as Entry, node.ended && !!(node.subject as Entry).parent] : [root(), false];
}

export function refuseOnly(what: string): void {
  if (!engine.settings().forbidOnly) return;
  const error = new NativeError(`${what}, which --forbid-only refuses`);
  // A throw could be caught, or be excused by todo.
  engine.failFile("", error);
}

/** Under `host`, or else under the entry whose code is running. */
export function addEntry(kind: Kind, host: Entry | undefined, flag: Flag | undefined, args: unknown[]): Promise<void> {
  const running = current();
  const parent = host ?? running[0];
  const entry = readEntry(kind, parent, flag, args[0], args[1], args[2]);
  if (entry.only) refuseOnly(`"${entry.name}" sets only`);
  return new NativePromise((resolve) => {
    if (parent.phase === Phase.Ended || (!host && running[1])) {
      const node = engine.declare(undefined, kind === Kind.Suite ? Role.Suite : Role.Test, entry.name);
      engine.fail(
        node,
        new NativeError(`the test could not be started because its parent "${parent.name}" had finished`),
      );
      engine.end(node);
      return resolve();
    }
    // A suite's tests start only after its callback, which may be waiting for this promise.
    if (parent.kind === Kind.Suite) resolve();
    else entry.resolve = resolve;
    classify(entry, parent);
    if (kind === Kind.Suite) build(entry, parent);
    parent.incoming ??= [];
    parent.incoming[parent.incoming.length] = entry;
    if (parent.kind === Kind.Test) pump(parent);
    else if (parent.phase !== Phase.Queued) pumpLater(parent);
  });
}

/** Holds back the children of `entry`, and returns what lets them go. */
function block(entry: Entry, reason: "building" | "preparing"): () => void {
  entry[reason]++;
  return () => {
    entry[reason]--;
    if (entry.phase !== Phase.Queued) pumpLater(entry);
  };
}

/** Runs a suite's callback. The file's tests wait for those of the top level, in which `only` may yet turn up. */
function build(suite: Entry, parent: Entry): void {
  if (!suite.fn) return;
  const node = engine.declare(undefined, Role.Hook, `describe("${suite.name}")`);
  node.subject = suite;
  const releaseSuite = block(suite, "building");
  const releaseFile = parent.kind === Kind.Root ? block(parent, "building") : undefined;
  const end = (): void => {
    if (node.ended) return;
    if (!engine.end(node)) {
      suite.failedSetup = node;
      for (let above: Entry | undefined = suite; above; above = above.parent) above.holdsFailure = true;
    }
    releaseSuite();
    releaseFile?.();
  };
  engine.start(node, 1 / 0, end);
  const face = faceOf(suite);
  engine.call(node, suite.fn, face, [face], end);
}

export function addHook(entry: Entry, name: HookName, fn: unknown, options: unknown): void {
  const hook = readHook(name, fn, options);
  if (!hook) return;
  if (name !== "before" || (entry.kind === Kind.Suite && entry.phase < Phase.Running)) {
    entry.hooks ??= { before: [], after: [], beforeEach: [], afterEach: [] };
    entry.hooks[name][entry.hooks[name].length] = hook;
  } else if (!engine.settings().noRun) {
    // What has started already runs its `before` hooks at once.
    const release = block(entry, "preparing");
    runHook(hook, entry, faceOf(entry), (failed) => {
      if (failed) {
        entry.failedSetup ??= failed;
        if (entry.parent) engine.passFailure(failed, entry.node.ended ? undefined : entry.node);
      }
      release();
    });
  }
}
