// What tests, hooks and suite callbacks receive. Only private fields lead from here to an Entry.

import { entry as entryPath } from "ops:engine";
import { NativeError } from "../../builtin/core/core.ts";
import type { Signal } from "../../builtin/errors/errors.ts";
import * as engine from "../engine/engine.ts";
import { type Entry, Kind, Phase } from "./entry.ts";
import type { MockTracker } from "./mock.ts";
import { reasonOf } from "./options.ts";
import { Plan } from "./plan.ts";
import { addEntry, addHook, refuseOnly } from "./register.ts";

let entryOf: (context: SuiteContext) => Entry;

class SuiteContext {
  readonly #entry: Entry;

  constructor(entry: Entry) {
    this.#entry = entry;
  }

  static {
    entryOf = (context) => context.#entry;
  }

  get name(): string {
    return this.#entry.name;
  }

  get fullName(): string {
    return this.#entry.path(" > ");
  }

  get filePath(): string {
    return entryPath();
  }

  get attempt(): number {
    return 0;
  }

  get passed(): boolean {
    const { phase, node } = this.#entry;
    return phase >= Phase.Closing && !node.failed;
  }

  get signal(): Signal {
    const entry = this.#entry;
    if (!entry.controller) {
      const web = require("../../builtin/abort/abort.ts") as typeof import("../../builtin/abort/abort.ts");
      entry.controller = new web.AbortController();
      if (entry.cancelled || entry.phase === Phase.Ended) entry.controller.abort();
    }
    return entry.controller.signal;
  }

  diagnostic(message: unknown): void {
    engine.diagnostic(this.#entry.node, `${message}`);
  }

  log(message: unknown): void {
    this.diagnostic(message);
  }
}

class TestContext extends SuiteContext {
  #assert: object | undefined;

  get error(): Error | null {
    const { node } = entryOf(this);
    if (!node?.failed) return null;
    const cause = node.error;
    const message = (cause as Partial<Error> | undefined)?.message ?? String(cause);
    return Object.assign(new NativeError(message), { code: "ERR_TEST_FAILURE", cause });
  }

  get tags(): readonly string[] {
    return Object.freeze([...(entryOf(this).tags ?? [])]);
  }

  /** As in Node, only a plan that was set before this is first read counts these assertions. */
  get assert(): object {
    const { plan } = entryOf(this);
    this.#assert ??= (require("./assertions.ts") as typeof import("./assertions.ts")).bind(this, plan);
    return this.#assert;
  }

  get mock(): MockTracker {
    const entry = entryOf(this);
    entry.mock ??= new (require("./mock.ts") as typeof import("./mock.ts")).MockTracker();
    return entry.mock as MockTracker;
  }

  plan(count: number, options?: object): void {
    const entry = entryOf(this);
    if (entry.plan) throw new NativeError("cannot set plan more than once");
    entry.plan = new Plan(entry, count, options);
  }

  skip(reason?: string): void {
    entryOf(this).skip = reasonOf(reason);
  }

  todo(reason?: string): void {
    entryOf(this).todo = reasonOf(reason);
  }

  runOnly(value: boolean): void {
    if (value) refuseOnly(`"${entryOf(this).name}" calls runOnly`);
    entryOf(this).runOnly = !!value;
  }

  test(...args: unknown[]): Promise<void> {
    entryOf(this).plan?.count();
    return addEntry(Kind.Test, entryOf(this), undefined, args);
  }

  before(fn: unknown, options?: object): void {
    addHook(entryOf(this), "before", fn, options);
  }

  after(fn: unknown, options?: object): void {
    addHook(entryOf(this), "after", fn, options);
  }

  beforeEach(fn: unknown, options?: object): void {
    addHook(entryOf(this), "beforeEach", fn, options);
  }

  afterEach(fn: unknown, options?: object): void {
    addHook(entryOf(this), "afterEach", fn, options);
  }

  waitFor(condition: () => unknown, options?: object): Promise<unknown> {
    return (require("./wait-for.ts") as typeof import("./wait-for.ts")).waitFor(condition, options);
  }
}

// Another base class would be handed the entry.
Object.preventExtensions(TestContext);

export function faceOf(entry: Entry): object {
  entry.face ??= new (entry.kind === Kind.Suite ? SuiteContext : TestContext)(entry);
  return entry.face;
}
