import { nextTick } from "../core/core.ts";
import { invalidArgType, validateString } from "../errors/errors.ts";
import type { Process } from "./node-process.ts";

export type Warning = Error & { code?: string; detail?: string };

/** Takes the arguments of `process.emitWarning`. */
export function emitWarning(process: Process, warning: unknown, ...rest: unknown[]): void {
  const [first] = rest;
  const named = typeof first === "object" && first !== null && !Array.isArray(first);
  const ctor = rest.find((argument) => typeof argument === "function");
  const [type, code] = rest.map((argument) => (argument === ctor ? undefined : argument));
  const options = (named ? first : { type, code, ctor }) as Record<string, unknown>;
  if (options.type !== undefined) validateString(options.type, "type");
  if (options.code !== undefined) validateString(options.code, "code");
  if (typeof warning !== "string" && !(warning instanceof Error)) {
    throw invalidArgType("warning", ["Error", "string"], warning);
  }
  const error: Warning = typeof warning === "string" ? new Error(warning) : warning;
  if (typeof warning === "string") {
    error.name = options.type || "Warning";
    if (options.code !== undefined) error.code = options.code;
    if (typeof options.detail === "string") error.detail = options.detail;
    Error.captureStackTrace(error, options.ctor ?? process.emitWarning);
  }
  const isDeprecation = error.name === "DeprecationWarning";
  if (isDeprecation && process.noDeprecation) return;
  nextTick(() => {
    if (isDeprecation && process.throwDeprecation) throw error;
    process.emit("warning", error);
  });
}

export function printWarning(process: Process, warning: Warning): void {
  if (!(warning instanceof Error) || isSilenced(process, warning)) return;
  const code = warning.code ? `[${warning.code}] ` : "";
  const traced = process.traceProcessWarnings || (process.traceDeprecation && warning.name === "DeprecationWarning");
  const detail = typeof warning.detail === "string" ? `\n${warning.detail}` : "";
  process.stderr.write(`(avril:${process.pid}) ${code}${traced ? warning.stack : warning}${detail}\n`);
}

function isSilenced(process: Process, warning: Warning): boolean {
  const flags = ["--no-warnings", `--disable-warning=${warning.name}`, `--disable-warning=${warning.code}`];
  // A copy holds only the variables that may be read.
  const { NODE_OPTIONS = "", NODE_NO_WARNINGS } = { ...process.env };
  const given = [...process.execArgv, ...NODE_OPTIONS.split(" ")];
  return NODE_NO_WARNINGS === "1" || given.some((flag) => flags.includes(flag));
}
