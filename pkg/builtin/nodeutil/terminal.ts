// The parts of node:util that write for a terminal.

import { wantsColor } from "ops:console";
import { getEnv } from "ops:process";
import { type AnyFunction, validateOneOf, validateString } from "../errors/errors.ts";
import { colors } from "../inspect/colors.ts";

export { stripEscapes } from "../inspect/width.ts";

interface StyleOptions {
  validateStream?: boolean;
  stream?: { isTTY?: boolean };
}

/** Libraries log and style without a thought for permissions, so a variable that may not be read is unset. */
function setting(name: string): string | undefined {
  try {
    return getEnv(name) ?? undefined;
  } catch {
    return undefined;
  }
}

function takesColor(stream: StyleOptions["stream"]): boolean {
  const forced = setting("FORCE_COLOR");
  if (forced !== undefined) return /^([123]?|true)$/.test(forced);
  return stream ? !!stream.isTTY && !setting("NO_COLOR") : wantsColor();
}

function codesOf(style: string): [on: number | string, off: number] {
  const hex = /^#([\da-f]{3}){1,2}$/i.test(style) && style.slice(1);
  if (!hex) {
    validateOneOf(style, "format", Object.getOwnPropertyNames(colors));
    return colors[style];
  }
  const channels = (hex.length === 3 ? hex.replace(/./g, "$&$&") : hex).match(/../g) as string[];
  return [`38;2;${channels.map((pair) => Number.parseInt(pair, 16)).join(";")}`, 39];
}

export function styleText(
  style: string | string[],
  text: string,
  { validateStream = true, stream }: StyleOptions = {},
): string {
  validateString(text, "text");
  const codes = [style]
    .flat()
    .filter((name) => name !== "none")
    .map(codesOf);
  if (validateStream && !takesColor(stream)) return text;
  let [before, body, after] = ["", text, ""];
  for (const [on, off] of codes) {
    const [open, close] = [`\x1b[${on}m`, `\x1b[${off}m`];
    // Where a nested style ends, ours starts again. Bold and dim share their end, so that one has to stay.
    body = body.replaceAll(close, (_, at) =>
      at + close.length === body.length ? close : off === 22 ? close + open : open,
    );
    [before, after] = [before + open, close + after];
  }
  return before + body + after;
}

export function debugLogger(section: string): AnyFunction & { enabled: boolean } {
  const name = section.toUpperCase();
  const pattern = (setting("NODE_DEBUG") ?? "")
    .replace(/[^\w*,]/g, "\\$&")
    .replaceAll("*", ".*")
    .replaceAll(",", "|");
  const enabled = new RegExp(`^(?:${pattern})$`, "i").test(name);
  function debug(...args: unknown[]): void {
    if (!enabled) return;
    const { format } = require("../inspect/inspect.ts") as typeof import("../inspect/inspect.ts");
    const { process } = require("../process/node-process.ts") as typeof import("../process/node-process.ts");
    process.stderr.write(`${name} ${process.pid}: ${format(...args)}\n`);
  }
  return Object.assign(debug, { enabled });
}
