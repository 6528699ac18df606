// avril:test, a front on the engine.

import { brandOf, promiseDetails } from "natives";
import { Brand } from "../../builtin/core/brand.enum.ts";
import { later, list, NativePromise } from "../../builtin/core/core.ts";
import * as engine from "./engine.ts";
import { Role, Status } from "./verdict.enum.ts";

export type TestFunction = (t: TestContext) => unknown;

export interface StepDefinition {
  name: string;
  /** Required unless `ignore` is true. */
  fn?: TestFunction;
  ignore?: boolean;
}

export interface TestDefinition extends StepDefinition {
  /** Filters out every test of this file that does not set it. */
  only?: boolean;
  /** Milliseconds for the body and its steps: 5000 by default, 0 for a synchronous result, or Infinity. */
  timeout?: number;
}

export interface TestContext {
  readonly name: string;
  /** Runs a step. Resolves true if it passed, and false if it failed or was ignored. */
  step(name: string, fn: TestFunction): Promise<boolean>;
  step(definition: StepDefinition): Promise<boolean>;
}

export interface Register {
  (name: string, fn?: TestFunction): void;
  (definition: TestDefinition): void;
}

interface Definition {
  name: string;
  fn: TestFunction;
  ignore: boolean;
  only: boolean;
  timeout: number | undefined;
}

const { hasOwn, keys } = Object;
const NativeTypeError = TypeError;
const NativeError = Error;
const defaultTimeout = 5000;
const maxTimeout = 2147483647;

function refuse(message: string): never {
  throw new NativeTypeError(message);
}

function parse(caller: "test" | "t.step", args: unknown[], ignored: boolean, focused: boolean): Definition {
  const first = args[0];
  const isOptions = typeof first === "object" && first !== null;
  if (args.length > (isOptions ? 1 : 2)) refuse(`${caller}() takes (name, fn) or one options object`);
  if (isOptions) {
    const given = keys(first);
    for (let i = 0; i < given.length; i++) {
      const key = given[i];
      if (key === "only" || key === "timeout") {
        if (caller !== "test") refuse(`t.step() does not take "${key}": set it on the test`);
      } else if (key !== "name" && key !== "fn" && key !== "ignore") {
        refuse(
          `unknown option "${key}": ${caller}() takes name, fn, ignore${caller === "test" ? ", only and timeout" : ""}`,
        );
      }
    }
  }
  const options = (isOptions ? first : { name: first, fn: args[1] }) as Record<string, unknown>;
  const { name, fn } = options;
  const timeout = isOptions ? options.timeout : undefined;
  // A polluted Object.prototype must not take tests out of the run.
  const ignore = isOptions && hasOwn(options, "ignore") && options.ignore;
  const only = isOptions && hasOwn(options, "only") && options.only;
  if (typeof name !== "string" || name === "") refuse(`${caller}() needs a name, as a string that is not empty`);
  if (typeof fn !== "function" && !(fn === undefined && (ignored || ignore))) {
    refuse(`${caller}("${name}") needs a function, as its second argument or as fn, unless it is ignored`);
  }
  const brand = brandOf(fn);
  if (brand === Brand.GeneratorFunction || brand === Brand.AsyncGeneratorFunction) {
    refuse(`${caller}("${name}") was given a generator function, whose body would never run: remove the *`);
  }
  if (
    timeout !== undefined &&
    !(typeof timeout === "number" && timeout >= 0 && (timeout <= maxTimeout || timeout === 1 / 0))
  ) {
    refuse(`the timeout of "${name}" must be a number of milliseconds from 0 to ${maxTimeout}, or Infinity`);
  }
  return { name, fn: fn as TestFunction, ignore: ignored || !!ignore, only: focused || !!only, timeout };
}

/** A test or step that has started. */
interface Run {
  node: engine.Node;
  parent: Run | undefined;
  bodyDone: boolean;
  step: Run | undefined;
  /** Called once, when the body and its steps are over or have been given up. */
  finish: (() => void) | undefined;
}

function settle(run: Run): void {
  const finish = run.finish;
  run.finish = undefined;
  finish?.();
}

function end({ node }: Run): boolean {
  const count = node.failedChildren;
  if (count > 0) engine.failWith(node, `due to ${count} failed step${count === 1 ? "" : "s"}`);
  return engine.end(node);
}

function runBody(run: Run, { name, fn }: Definition, timeout: number): unknown {
  engine.start(run.node, timeout, () => settle(run));
  const t: TestContext = { name, step: (...args: unknown[]) => step(run, parse("t.step", args, false, false)) };
  return engine.call(run.node, fn, { fn }, [t], () => {
    run.bodyDone = true;
    if (!run.step) settle(run);
  });
}

function isOver(run: Run | undefined): boolean {
  return !!run && (run.node.ended || isOver(run.parent));
}

function step(parent: Run, definition: Definition): Promise<boolean> {
  return new NativePromise((resolve) => {
    let host: Run | undefined = parent;
    while (host && isOver(host)) host = host.parent;
    if (!host) return resolve(false);
    const node = engine.declare(host.node, Role.Step, definition.name);
    if (host !== parent || (parent.step && !definition.ignore)) {
      const when =
        host === parent ? "while another step was running: await steps one at a time" : "after its parent had ended";
      engine.fail(node, new NativeError(`Started step "${definition.name}" ${when}`));
    }
    if (node.failed || definition.ignore) {
      engine.end(node, Status.Ignored);
      return resolve(false);
    }
    const finish = (): void => {
      resolve(!isOver(parent) && end(run));
      parent.step = undefined;
      if (parent.bodyDone) settle(parent);
    };
    const run: Run = { node, parent, bodyDone: false, step: undefined, finish };
    parent.step = run;
    runBody(run, definition, 1 / 0);
  });
}

function runTest(node: engine.Node, definition: Definition, next: () => void): void {
  const timeout = definition.timeout ?? engine.settings().timeout ?? defaultTimeout;
  const run: Run = { node, parent: undefined, bodyDone: false, step: undefined, finish: undefined };
  let interrupted = false;
  // The test stays open through its leftover microtasks, so that their spins, rejections and steps are its own.
  const finish = (): void => {
    interrupted ||= !run.bodyDone || !!run.step;
    later(() => {
      if (run.step && !interrupted) {
        run.finish = finish;
        return;
      }
      end(run);
      next();
    });
  };
  run.finish = finish;
  const result = runBody(run, definition, timeout);
  if (timeout !== 0) return;
  if (
    run.step ||
    (result && (brandOf(result) !== Brand.Promise || promiseDetails(result as Promise<unknown>)[0] === 0))
  ) {
    engine.failWith(node, "Error: timed out after 0ms: with timeout 0 the test must settle synchronously");
    settle(run);
  }
}

let registeredFor: engine.Settings | undefined;
let registered = list<Definition>();

function runAll(done: () => void): void {
  const { noRun } = engine.settings();
  const order = engine.shuffledOrder(registered.length);
  let focused = false;
  for (let i = 0; i < registered.length; i++) focused ||= registered[i].only;
  const selected = list<Definition>();
  const nodes = list<engine.Node>();
  for (let i = 0; i < registered.length; i++) {
    const definition = registered[order ? order[i] : i];
    if ((focused && !definition.only) || !engine.matchesFilter(definition.name)) continue;
    selected[selected.length] = definition;
    nodes[nodes.length] = engine.declare(undefined, Role.Test, definition.name);
  }
  if (selected.length < registered.length) engine.countFiltered(registered.length - selected.length);
  let at = 0;
  const next = (): void => {
    const bailed = engine.bailReason();
    for (; at < nodes.length && (noRun || bailed || selected[at].ignore); at++) {
      engine.end(nodes[at], noRun ? Status.Listed : Status.Ignored, bailed);
    }
    if (at === nodes.length) done();
    else runTest(nodes[at], selected[at++], next);
  };
  next();
}

function register(args: unknown[], ignored: boolean, focused: boolean): void {
  const settings = engine.settings();
  if (!settings) throw new NativeError("avril:test runs tests only under `avril test`");
  try {
    if (!engine.isCollecting())
      refuse("test() was called after collection: register tests at the top level, and use t.step inside one");
    const definition = parse("test", args, ignored, focused);
    if (definition.only && settings.forbidOnly) refuse(`"${definition.name}" sets only, which --forbid-only refuses`);
    if (registeredFor !== settings) {
      registeredFor = settings;
      registered = list();
      engine.addFront({ run: runAll });
    }
    registered[registered.length] = definition;
  } catch (error) {
    // Inside a test the throw alone would fail only that test, or nothing if it were caught.
    if (!engine.isCollecting()) engine.failFile("", error);
    throw error;
  }
}

engine.claim();

/** Registers a test. Call it while the file's top level runs. */
export const test = ((...args: unknown[]): void => register(args, false, false)) as Register & {
  /** Registers a test and filters out those of this file that are not focused too. */
  only: Register;
  /** Registers a test that is reported and not run. */
  ignore: Register;
};
test.only = (...args: unknown[]): void => register(args, false, true);
test.ignore = (...args: unknown[]): void => register(args, true, false);
