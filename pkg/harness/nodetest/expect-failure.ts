// The `expectFailure` option, which turns a test's verdict around.

import { assertions } from "../../builtin/assert/node-assert.ts";
import { invalidArgValue } from "../../builtin/errors/errors.ts";
import * as engine from "../engine/engine.ts";

/** Gives its verdict to a node that has run. */
export type Expectation = (node: engine.Node) => void;

function parse(option: unknown): { label?: unknown; match?: unknown } {
  if (typeof option === "string") return { label: option };
  if (typeof option === "function" || option instanceof RegExp) return { match: option };
  if (typeof option !== "object" || option === null) return {};
  const keys = Object.keys(option);
  if (keys.length === 0) throw invalidArgValue("options.expectFailure", option, "must not be an empty object");
  return keys.every((key) => key === "label" || key === "match") ? option : { match: option };
}

export function expectation(option: unknown): Expectation {
  const { label, match } = parse(option);
  return (node) => {
    if (!node.failed) return engine.failWith(node, "Error: the test was expected to fail, but it passed");
    const rethrow = () => {
      throw node.error;
    };
    try {
      assertions.throws(rethrow, match);
    } catch {
      return engine.diagnostic(node, "this is not the failure that expectFailure describes");
    }
    engine.forgive(node, label ? `failed as expected (${label})` : "failed as expected");
  };
}
