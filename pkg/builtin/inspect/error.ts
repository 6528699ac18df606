// An error prints as its stack, then the properties that the stack does not show.

import { type Identity, prefixOf } from "./naming.ts";
import type { Run } from "./options.ts";

const frameStart = "\n    at ";

/** A getter that throws must not stop the error from being shown. */
function read(error: object, key: string): unknown {
  try {
    return Reflect.get(error, key);
  } catch {
    return undefined;
  }
}

function stackOf(run: Run, error: object, level: number): string {
  const stack = read(error, "stack");
  if (typeof stack === "string" && stack) return stack;
  let header = "Error";
  try {
    header = Error.prototype.toString.call(error);
  } catch {}
  if (!stack) return header;
  run.path.push(error);
  const shown = run.print(stack, level + 1, 4);
  run.path.pop();
  return `${header}\n    ${shown}`;
}

/** Puts the class's name in the header, where `name` is only inherited. */
function withClassName(stack: string, name: unknown, identity: Identity): string {
  const stated = String(name ?? identity.className ?? "");
  const nullHeader = identity.className === null ? /^[A-Z][\w ]*?(?=:|\n|$)/.exec(stack)?.[0] : undefined;
  if (identity.className === null) {
    return prefixOf(identity, nullHeader ?? "Error").trimEnd() + stack.slice(nullHeader?.length ?? 0);
  }
  if (!stated.endsWith("Error") || !stack.startsWith(stated) || !/^(:|\n|$)/.test(stack.slice(stated.length)))
    return stack;
  const actual = prefixOf(identity, "Error").trimEnd();
  return (actual.includes(stated) ? actual : `${actual} [${stated}]`) + stack.slice(stated.length);
}

/** Folds a long run of frames that the cause will print again. */
function foldShared(run: Run, frames: string[], cause: unknown): void {
  const causeStack = cause instanceof Error ? read(cause, "stack") : undefined;
  if (typeof causeStack !== "string") return;
  const theirs = causeStack.split("\n");
  for (let start = 0; start < frames.length - 3; start++) {
    const at = theirs.indexOf(frames[start]);
    let length = 0;
    while (at >= 0 && start + length < frames.length && frames[start + length] === theirs[at + length]) length++;
    if (length <= 3) continue;
    frames.splice(
      start + 1,
      length - 2,
      run.stylize(`    ... ${length - 2} lines matching cause stack trace ...`, "undefined"),
    );
    return;
  }
}

/** Returns the text before the braces, and leaves in `keys` what belongs inside them. */
export function errorBase(
  run: Run,
  error: object,
  identity: Identity,
  keys: (string | symbol)[],
  level: number,
): string {
  let stack = stackOf(run, error, level);
  for (const key of run.options.showHidden ? [] : ["name", "message", "stack"]) {
    const value = keys.includes(key) && read(error, key);
    if (value !== false && (typeof value !== "string" || stack.includes(value))) keys.splice(keys.indexOf(key), 1);
  }
  if (Object.hasOwn(error, "cause") && !keys.includes("cause")) keys.push("cause");
  if (Object.hasOwn(error, "errors") && Array.isArray(read(error, "errors")) && !keys.includes("errors"))
    keys.push("errors");
  stack = withClassName(stack, read(error, "name"), identity);
  const message = read(error, "message");
  const messageAt = typeof message === "string" && message ? stack.indexOf(message) : -1;
  const framesAt = stack.indexOf(frameStart, messageAt > 0 ? messageAt + (message as string).length : 0);
  if (framesAt < 0) {
    stack = `[${stack}]`;
  } else {
    const frames = stack.slice(framesAt + 1).split("\n");
    foldShared(run, frames, read(error, "cause"));
    stack = `${stack.slice(0, framesAt)}\n${frames.join("\n")}`;
  }
  return run.indent === 0 ? stack : stack.replaceAll("\n", `\n${" ".repeat(run.indent)}`);
}
