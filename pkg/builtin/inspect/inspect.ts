// util.inspect and util.format, with Node's output.

import { formatWith } from "./format.ts";
import { defaults, type InspectOptions, type Options, type Stylize } from "./options.ts";
import { custom, Printer } from "./printer.ts";

export type { InspectOptions };

const palette = () => require("./colors.ts") as typeof import("./colors.ts");
const plain: Stylize = (text) => text;

export function inspect(
  value: unknown,
  given?: InspectOptions | boolean,
  depth?: number | null,
  colors?: boolean,
): string {
  const options = { ...defaults } as Options & Record<string, unknown>;
  if (depth !== undefined) options.depth = depth;
  if (colors !== undefined) options.colors = colors;
  if (typeof given === "boolean") options.showHidden = given;
  else if (given) Object.assign(options, given);
  const stylize = options.colors ? palette().colorize : ((options.stylize as Stylize | undefined) ?? plain);
  return new Printer(options, stylize, inspect).print(value, 0, 0);
}

inspect.custom = custom;
Object.defineProperties(inspect, {
  defaultOptions: { get: () => defaults, set: (options: InspectOptions) => Object.assign(defaults, options) },
  colors: { get: () => palette().colors, enumerable: true },
  styles: {
    get: () => palette().styles,
    set: (styles: object) => Object.assign(palette().styles, styles),
    enumerable: true,
  },
});

export function format(...args: unknown[]): string {
  return formatWith(inspect, undefined, args);
}

export function formatWithOptions(options: InspectOptions | undefined, ...args: unknown[]): string {
  return formatWith(inspect, options, args);
}
