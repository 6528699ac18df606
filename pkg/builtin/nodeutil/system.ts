// The parts of node:util that ask Go or V8.

import { signalNumbers } from "ops:process";
import { diffItems, envPairs, errorTexts } from "ops:util";
import { outOfRange, validateInteger, validateNumber, validateOneOf, validateString } from "../errors/errors.ts";

export function systemErrors(): Map<number, [name: string, message: string]> {
  return new Map(errorTexts().map(({ errno, name, message }) => [errno, [name, message]]));
}

export function systemError(errno: number): [name: string, message: string] {
  validateNumber(errno, "err");
  if (errno >= 0 || !Number.isSafeInteger(errno)) throw outOfRange("err", "a negative integer", errno);
  return systemErrors().get(errno) ?? [`Unknown system error ${errno}`, `Unknown system error ${errno}`];
}

export function signalExitCode(signal: string): number {
  const numbers = signalNumbers();
  validateOneOf(signal, "signalCode", Object.keys(numbers));
  return 128 + numbers[signal];
}

export function parseEnv(content: string): Record<string, string> {
  validateString(content, "content");
  return envPairs(content);
}

export function diff(actual: string | string[], expected: string | string[]): [number, string][] {
  if (actual === expected) return [];
  if (!Array.isArray(actual)) validateString(actual, "actual");
  if (!Array.isArray(expected)) validateString(expected, "expected");
  return diffItems([...actual], [...expected]).map(({ side, item }) => [side, item]);
}

interface Site {
  getFunctionName(): string | null;
}

/** Places come from the text of the stack, which is source-mapped. */
export function callSites(count: number, above: unknown): object[] {
  validateInteger(count, "frameCount", 1, 200);
  const { stackTraceLimit, prepareStackTrace } = Error;
  function capture(prepare: ((error: Error, sites: unknown[]) => unknown) | undefined): unknown {
    const holder: { stack?: unknown } = {};
    Object.assign(Error, { stackTraceLimit: count, prepareStackTrace: prepare });
    Error.captureStackTrace(holder, above);
    const { stack } = holder;
    Object.assign(Error, { stackTraceLimit, prepareStackTrace });
    return stack;
  }
  const sites = capture((_, all) => all) as Site[];
  return (capture(undefined) as string)
    .split("\n")
    .slice(1)
    .map((line, i) => {
      const [, scriptName = "", row, column] = /^ {4}at (?:async )?(?:.*? \()?(.*):(\d+):(\d+)\)?$/.exec(line) ?? [];
      const functionName = sites[i]?.getFunctionName() ?? "";
      return {
        functionName,
        scriptName,
        lineNumber: Number(row ?? 0),
        column: Number(column ?? 0),
        columnNumber: Number(column ?? 0),
      };
    });
}
