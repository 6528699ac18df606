// t.plan: how many assertions and subtests a test must make.

import { later } from "../../builtin/core/core.ts";
import * as engine from "../engine/engine.ts";
import type { Entry } from "./entry.ts";
import { errors, maxTimeout } from "./options.ts";

const timers = () => require("../../builtin/timers/timers.ts") as typeof import("../../builtin/timers/timers.ts");

export class Plan {
  private made = 0;
  /** Milliseconds to wait for the rest once the body is over. */
  private patience: number | undefined;

  constructor(
    private readonly entry: Entry,
    private readonly expected: unknown,
    options?: unknown,
  ) {
    if (typeof expected !== "number" || expected >>> 0 !== expected)
      errors().validateInteger(expected, "count", 0, 2 ** 32 - 1);
    if (options === undefined) return;
    errors().validateObject(options, "options");
    const { wait = false } = options as { wait?: unknown };
    if (typeof wait === "number") errors().validateNumber(wait, "options.wait", 0, maxTimeout);
    else if (typeof wait !== "boolean") throw errors().invalidArgType("options.wait", ["boolean", "number"], wait);
    this.patience = wait === false ? undefined : wait === true ? 1 / 0 : (wait as number);
  }

  count(): void {
    this.made++;
    // Not at once: the assertion that was just counted has yet to run.
    if (this.patience !== undefined && this.made === this.expected) later(() => this.entry.check());
  }

  /** Fails the test unless the plan is met, and then calls `next`. */
  settle(next: () => void): void {
    const { entry, patience, expected } = this;
    const conclude = (met: boolean): void => {
      if (!met) engine.failWith(entry.node, `Error: plan expected ${expected} assertions but received ${this.made}`);
      next();
    };
    const reached = () => this.made >= (expected as number);
    if (patience === undefined || reached()) {
      conclude(this.made === expected);
      return;
    }
    const timer = patience < 1 / 0 ? timers().setTimeout(() => entry.resume(), patience) : undefined;
    entry.hold(() => {
      timers().clearTimeout(timer);
      conclude(reached());
    }, reached);
  }
}
