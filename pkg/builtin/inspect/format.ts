// printf-style formatting.

import { proxyDetails } from "natives";
import { isBuiltIn } from "./naming.ts";
import { defaults, type InspectOptions } from "./options.ts";
import { printNumber } from "./primitives.ts";

type Inspect = (value: unknown, options?: InspectOptions) => string;

/** Whether the program, and not the language, says how this object becomes a string. */
function hasOwnText(value: object): boolean {
  let link: object | null = proxyDetails(value) ? (proxyDetails(value) as object[])[0] : value;
  for (; link !== null; link = Object.getPrototypeOf(link)) {
    const converts = [Symbol.toPrimitive, "toString"].some(
      (key) => Object.hasOwn(link as object, key) && typeof Reflect.get(value, key) === "function",
    );
    if (converts) return !isBuiltIn(Object.getOwnPropertyDescriptor(link, "constructor")?.value);
  }
  return false;
}

function toJson(value: unknown): string {
  try {
    return `${JSON.stringify(value)}`;
  } catch (error) {
    if (error instanceof TypeError && error.message.startsWith("Converting circular structure")) return "[Circular]";
    throw error;
  }
}

/** Undefined if `verb` is none. */
function convert(
  inspect: Inspect,
  options: InspectOptions | undefined,
  verb: string,
  value: unknown,
): string | undefined {
  if (verb === "s" && typeof value === "string") return value;
  const separate = options?.numericSeparator ?? defaults.numericSeparator;
  switch (verb) {
    case "s":
      if (typeof value === "number" || typeof value === "bigint") return printNumber(value, separate);
      if (typeof value !== "object" || value === null || hasOwnText(value)) return String(value);
      return inspect(value, { ...options, depth: 0, colors: false, compact: 3 });
    case "j":
      return toJson(value);
    case "O":
      return inspect(value, options);
    case "o":
      return inspect(value, { ...options, showHidden: true, showProxy: true, depth: 4 });
    case "c":
      return "";
  }
  if (verb !== "d" && verb !== "i" && verb !== "f") return;
  if (typeof value === "symbol") return "NaN";
  if (verb === "f") return printNumber(Number.parseFloat(value as string), separate);
  if (typeof value === "bigint") return printNumber(value, separate);
  // biome-ignore lint/correctness/useParseIntRadix: "0x10" is 16 in Node
  return printNumber(verb === "d" ? Number(value) : Number.parseInt(value as string), separate);
}

export function formatWith(inspect: Inspect, options: InspectOptions | undefined, args: readonly unknown[]): string {
  const template = args[0];
  let text = "";
  let next = 0;
  if (typeof template === "string") {
    if (args.length === 1) return template;
    next = 1;
    let copied = 0;
    for (let at = template.indexOf("%"); at >= 0 && at < template.length - 1; at = template.indexOf("%", at + 2)) {
      const verb = template[at + 1];
      const filled = verb === "%" ? "%" : next < args.length ? convert(inspect, options, verb, args[next]) : undefined;
      if (filled === undefined) continue;
      if (verb !== "%") next++;
      text += template.slice(copied, at) + filled;
      copied = at + 2;
    }
    text += template.slice(copied);
  }
  for (; next < args.length; next++) {
    const value = args[next];
    text += (next > 0 ? " " : "") + (typeof value === "string" ? value : inspect(value, options));
  }
  return text;
}
