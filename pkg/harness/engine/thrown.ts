// Takes a thrown value apart for the report. Any getter may throw, and any method may have been replaced.

import type { ThrownIn } from "ops:engine";
import { brandOf } from "natives";
import { Brand } from "../../builtin/core/brand.enum.ts";

const maxDepth = 8;
const maxMembers = 50;

function read(value: object, key: string): unknown {
  try {
    return (value as Record<string, unknown>)[key];
  } catch {
    return undefined;
  }
}

function text(value: unknown): string {
  return typeof value === "string" ? value : "";
}

function show(value: unknown): string {
  if (value === null || typeof value === "undefined" || typeof value === "number") return `${value}`;
  try {
    return (require("../../builtin/inspect/inspect.ts") as typeof import("../../builtin/inspect/inspect.ts")).inspect(
      value,
    );
  } catch {
    return typeof value === "string" ? value : `a value of type ${typeof value}`;
  }
}

export function describe(error: unknown, outer: unknown[] = []): ThrownIn {
  const isObject = typeof error === "object" && error !== null;
  const stack = isObject ? text(read(error, "stack")) : "";
  if (!isObject || (stack === "" && brandOf(error) !== Brand.Error)) return { text: `Thrown: ${show(error)}` };
  const path: unknown[] = [];
  for (let i = 0; i < outer.length; i++) {
    if (outer[i] === error) return { text: "[circular]" };
    path[i] = outer[i];
  }
  path[path.length] = error;
  const members: ThrownIn[] = [];
  const causes: ThrownIn[] = [];
  if (path.length < maxDepth) {
    const name = read(error, "name");
    // A SuppressedError comes from a `using` block whose body and clean-up both threw.
    const links =
      name === "SuppressedError" ? [read(error, "error"), read(error, "suppressed")] : [read(error, "cause")];
    for (let i = 0; i < links.length; i++) if (links[i] !== undefined) causes[causes.length] = describe(links[i], path);
    const errors = read(error, "errors") as unknown[];
    const count = brandOf(errors) === Brand.Array ? errors.length : 0;
    for (let i = 0; i < count && i < maxMembers; i++) members[i] = describe(errors[i], path);
    if (count > maxMembers) members[maxMembers] = { text: `and ${count - maxMembers} more` };
  }
  return { text: stack, name: text(read(error, "name")), message: text(read(error, "message")), causes, members };
}
