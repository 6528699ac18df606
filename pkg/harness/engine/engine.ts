// The test engine: it runs bodies and keeps verdicts. A front (avril:test, node:test) decides what runs when.
// Guest code has run by the time most of this does, so it uses no global and no method of a built-in prototype.

import * as ops from "ops:engine";
import {
  alive,
  apply,
  evaluateEntry,
  getContext,
  type Hooks,
  hooks,
  later,
  list,
  observe,
  pause,
  setContext,
  table,
} from "../../builtin/core/core.ts";
import { seedRandom } from "./random.ts";
import { Role, Status } from "./verdict.enum.ts";

export type Settings = ops.Settings;

/** A test, step, suite or hook. Guests must never get hold of one. */
export interface Node {
  readonly id: number;
  readonly parent: Node | undefined;
  readonly role: Role;
  readonly name: string;
  /** node:test's own record. An unhandled rejection fails a node that has one, rather than the file. */
  subject: unknown;
  /** The first failure is kept on the Go side; this says that there is one. */
  failed: boolean;
  /** What was thrown, if that is why it failed. */
  error: unknown;
  failedChildren: number;
  ended: boolean;
  /** Called when the node has failed from outside its body, so that the front stops waiting for it. */
  interrupt: ((cause: Interruption) => void) | undefined;
}

export type Interruption = "timeout" | "uncaught" | "stuck";

/** One test API's part in the current file. */
export interface Front {
  /** Called when the top level has been evaluated and earlier fronts are done. Returns through `done`. */
  run(done: () => void): void;
}

/** A front that takes registrations at any time, and so has a part in every file of its isolate, after the others. */
export interface Resident extends Front {
  /** Nothing is pending. Returns true if the file goes on nonetheless. */
  unstick(): boolean;
  /** Calls `next` when the tests that it began during collection have ended. */
  catchUp(next: () => void): void;
}

/** The current file's settings. A new object means a new file, under --isolation=none. */
export function settings(): Settings {
  return current;
}

let current: Settings;
let fronts = list<Front>();
let open = table<Node>();
let collecting = true;
let resident: Resident | undefined;
let residentImported = false;
let claimed = false;
let ends = 0;
let failedTests = 0;

/** Whether the file's top level is still being evaluated. */
export function isCollecting(): boolean {
  return collecting;
}

/** A front calls this at its first registration in each file. */
export function addFront(front: Front): void {
  fronts[fronts.length] = front;
}

/** Says that avril:test is loaded, whose files are not held open by their timers. */
export function claim(): void {
  claimed = true;
}

/** Whether this file registered with a front other than the resident. */
export function hasFronts(): boolean {
  return fronts.length > 0;
}

/** Also gives this isolate node:test's rules for waiting, in place of the progress budget. */
export function setResident(front: Resident): void {
  resident = front;
  residentImported = true;
  ops.bePatient();
}

/** Whether this file imported the resident, and registered nothing with another front. */
export function reliesOnResident(): boolean {
  return residentImported && fronts.length === 0;
}

/** A number that grows whenever a node ends. */
export function progress(): number {
  return ends;
}

/** The reason to skip the tests that have not started, once --bail's limit is reached. */
export function bailReason(): string | undefined {
  return current.bail > 0 && failedTests >= current.bail ? "after --bail" : undefined;
}

export function countFiltered(tests: number): void {
  ops.countFiltered(tests);
}

export function matchesFilter(name: string): boolean {
  return current.filter === "" || ops.matchesFilter(name);
}

/** The order in which to run `count` siblings: by the seed under --shuffle, and otherwise null. */
export function shuffledOrder(count: number): number[] | null {
  return current.shuffle ? ops.shuffle(count) : null;
}

/** The node whose code, or whose callbacks, are running. */
export function owner(): Node | undefined {
  return getContext()?.owner as Node | undefined;
}

/** Announces a selected node. If the file dies before it ends, it is reported as failed. */
export function declare(parent: Node | undefined, role: Role, name: string): Node {
  const id = ops.declare(parent ? parent.id : 0, role, name);
  const unset = undefined;
  return {
    id,
    parent,
    role,
    name,
    subject: unset,
    failed: false,
    error: unset,
    failedChildren: 0,
    ended: false,
    interrupt: unset,
  };
}

/** Starts the clock. `timeout` is in milliseconds; with Infinity the node has no limit of its own. */
export function start(node: Node, timeout: number, interrupt?: (cause: Interruption) => void): void {
  node.interrupt = interrupt;
  open[node.id] = node;
  ops.start(node.id, timeout);
}

/** Replaces a started node's timeout with one that counts from now. */
export function limit(node: Node, timeout: number): void {
  node.failed = ops.limit(node.id, timeout);
}

/**
 * Calls `fn` as the node's own code, and `done` once it has returned or its promise has settled.
 * What it throws fails the node. Returns the promise, if there is one to wait for.
 */
export function call(
  node: Node,
  fn: (...args: never[]) => unknown,
  self: unknown,
  args: unknown[],
  done: () => void,
): unknown {
  const outer = getContext();
  setContext({ owner: node, stores: outer?.stores });
  try {
    const result: unknown = apply(fn, self, args);
    const rejected = (error: unknown): void => {
      fail(node, error);
      done();
    };
    if (observe(result, done, rejected)) return result;
  } catch (error) {
    fail(node, error);
  } finally {
    setContext(outer);
  }
  done();
  return undefined;
}

function thrown(error: unknown): ops.ThrownIn {
  try {
    return (require("./thrown.ts") as typeof import("./thrown.ts")).describe(error);
  } catch {
    return { text: "Thrown: a value that could not be described" };
  }
}

/** Fails a node with what was thrown. Only its first failure is shown, and one after its end is dropped. */
export function fail(node: Node, error: unknown): void {
  if (node.ended || node.failed) return;
  node.failed = true;
  node.error = error;
  ops.fail(node.id, thrown(error));
}

/** Fails a node with our own words. */
export function failWith(node: Node, text: string): void {
  if (node.ended || node.failed) return;
  node.failed = true;
  ops.fail(node.id, { text });
}

/** Gives `to`, or else the file, the failure of `from`, which is usually a hook. */
export function passFailure(from: Node, to: Node | undefined): void {
  if (to) {
    if (to.ended || to.failed) return;
    to.failed = true;
    to.error = from.error;
  }
  ops.passFailure(from.id, to ? to.id : 0);
}

/** Turns a node's failure into a diagnostic that starts with `excuse`. */
export function forgive(node: Node, excuse: string): void {
  node.failed = false;
  ops.forgive(node.id, excuse);
}

/** With nothing pending, fails the resident's newest node, unless a timeout will end the wait. */
export function interruptStuck(): boolean {
  const node = open[ops.stalled()];
  if (!node?.subject || !node.interrupt) return false;
  const who = node.role === Role.Hook ? `the ${node.name} hook` : "it";
  node.failed = true;
  ops.failStuck(node.id, `Error: ${who} can never finish: nothing is pending that could wake it`);
  node.interrupt("stuck");
  return true;
}

/** Fails the file itself; `lead` says why, above what was thrown. */
export function failFile(lead: string, error: unknown): void {
  ops.failFile(lead, thrown(error));
}

/** Fails the file with our own words. */
export function failFileWith(text: string): void {
  ops.failFile("", { text });
}

export function diagnostic(node: Node | undefined, text: string): void {
  ops.diagnostic(node ? node.id : 0, text);
}

/**
 * Reports the node, and returns false if it failed. Any failure, an overrun timeout included, overrides
 * every `status` but Todo. Steps of the node that are still open are dropped.
 */
export function end(node: Node, status: Status = Status.Passed, reason = ""): boolean {
  if (node.ended) return !node.failed;
  node.ended = true;
  ends++;
  open[node.id] = undefined; // `delete` would make the table a slow dictionary
  const good = ops.end(node.id, node.failed && status !== Status.Todo ? Status.Failed : status, reason);
  node.failed = !good;
  if (!good && node.role === Role.Test) failedTests++;
  if (!good && node.parent && node.role !== Role.Hook) node.parent.failedChildren++;
  return good;
}

/** Go calls this when a waiting node's time is up; it has already recorded the failure. */
export function expire(id: number): void {
  const node = open[id];
  if (!node) return;
  node.failed = true;
  later(() => (node.interrupt ? node.interrupt("timeout") : end(node)));
}

function isLive(node: Node | undefined): boolean {
  return !node || (!node.ended && isLive(node.parent));
}

const uncaught: Hooks["uncaught"] = (error, origin, context) => {
  const node = context?.owner as Node | undefined;
  const blamesTest = origin === "uncaughtException" || !!node?.subject;
  if (blamesTest && node?.interrupt && !node.failed && isLive(node)) {
    fail(node, error);
    node.interrupt("uncaught");
  } else {
    ops.stray(origin === "unhandledRejection", node ? node.id : 0, thrown(error));
  }
};

function exit(code: number, cause = `process.exit(${code}) was called`): void {
  ops.stop(thrown(new Error(`${cause}, which would have ended the run`)));
}

function idle(): void {
  if (!resident?.unstick()) ops.idle();
}

function runFronts(from: number): void {
  if (from < fronts.length) {
    fronts[from].run(() => later(() => runFronts(from + 1)));
    return;
  }
  // A file that has registered nothing may be about to import node:test.
  if (from === 0 && !resident && !claimed && alive()) {
    require("../nodetest/node-test.ts");
    residentImported = false;
  }
  if (resident) resident.run(() => later(finish));
  else if (alive()) (require("./loose-ends.ts") as typeof import("./loose-ends.ts")).catchLateTests(from > 0, finish);
  else finish();
}

function finish(): void {
  let code: number | undefined;
  try {
    code = hooks.lifecycle?.("exit");
  } catch (error) {
    failFile("An exit listener threw:", error);
  }
  if (code) failFileWith(`Error: the file set process.exitCode to ${code}`);
  later(() => {
    residentImported = false;
    ops.finish();
    pause(true);
  });
}

/** Go calls this to run a file. */
export function runFile(entry: number): void {
  for (const id in open) {
    const node = open[id];
    if (node) node.ended = true;
  }
  open = table<Node>();
  hooks.uncaught = uncaught;
  hooks.exit = exit;
  hooks.idle = idle;
  current = ops.fileSettings();
  fronts = list();
  failedTests = 0;
  collecting = true;
  seedRandom();
  pause(false);
  const collected = (): void =>
    later(() => {
      collecting = false;
      if (resident && fronts.length > 0) resident.catchUp(() => later(() => runFronts(0)));
      else runFronts(0);
    });
  evaluateEntry(entry, collected, (error) => ops.stop(thrown(error)));
}
