// What is known of a test or a suite. Guests see it only through a context.

import { type Context, getContext } from "../../builtin/core/core.ts";
import type { AnyFunction, Signal } from "../../builtin/errors/errors.ts";
import type { Node } from "../engine/engine.ts";
import type { Expectation } from "./expect-failure.ts";
import type { Plan } from "./plan.ts";

export enum Kind {
  Root,
  Suite,
  Test,
}

export enum Phase {
  Queued,
  Preparing,
  Running,
  Closing,
  Ended,
}

export type HookName = "before" | "after" | "beforeEach" | "afterEach";

export interface Hook {
  name: HookName;
  fn: AnyFunction;
  timeout: number | undefined;
  signal: Signal | undefined;
  context: Context | undefined;
}

export class Entry {
  /** Where it was registered, for AsyncLocalStorage. */
  readonly context = getContext();
  name = "<root>";
  fn: AnyFunction | undefined;
  /** False, or the reason, which may be empty. */
  skip: string | false = false;
  todo: string | false = false;
  only: unknown;
  timeout: number | undefined;
  concurrency = 1;
  signal: Signal | undefined;
  tags: readonly string[] | undefined;
  expectation: Expectation | undefined;
  hooks: Record<HookName, Hook[]> | undefined;

  /** Whether a child is left out unless it is marked `only`, or holds a test that is. */
  runOnly = false;
  holdsOnly = false;
  /** Whether its suite callback, or one inside it, has failed. No filter hides that. */
  holdsFailure = false;
  /** Whether --filter matches its name, or an ancestor's. */
  matched = false;
  /** Set once it has been selected. */
  node: Node = undefined as never;
  phase = Phase.Queued;
  /** Timed out or aborted, rather than failed by its own code. */
  cancelled = false;
  /** The suite callback or the early `before` hook whose failure is this entry's, and its children's. */
  failedSetup: Node | undefined;
  /** Whether a child that counts has failed because of that. */
  setupBlamed = false;

  /** Children that have not been selected yet, and those that have. */
  incoming: Entry[] | undefined;
  children: Entry[] | undefined;
  started = 0;
  ended = 0;
  /** Whether every child had ended at some moment. */
  caughtUp = false;
  /** How many suite callbacks, and how many early `before` hooks, hold its children back. */
  building = 0;
  preparing = 0;
  pumpQueued = false;

  /** Its next step, and what must be true for that to be taken. */
  next: (() => void) | undefined;
  until: ((entry: Entry) => boolean) | undefined;

  plan: Plan | undefined;
  /** The guest's `t`. */
  face: object | undefined;
  controller: { signal: Signal; abort(): void } | undefined;
  mock: { reset(): void } | undefined;
  /** Resolves the promise that `test()` returned. */
  resolve: ((value: undefined) => void) | undefined;
  unsubscribe: (() => void) | undefined;

  constructor(
    readonly kind: Kind,
    readonly parent: Entry | undefined,
  ) {}

  path(separator: string): string {
    return this.parent?.parent ? `${this.parent.path(separator)}${separator}${this.name}` : this.name;
  }

  /** Takes the step `next` once `until` holds, or else when resumed. */
  hold(next: () => void, until?: (entry: Entry) => boolean): void {
    this.next = next;
    this.until = until;
    this.check();
  }

  check(): void {
    if (this.until?.(this)) this.resume();
  }

  resume(): void {
    const { next } = this;
    this.next = this.until = undefined;
    next?.();
  }
}
