export interface Options {
  showHidden: boolean;
  depth: number | null;
  colors: boolean;
  customInspect: boolean;
  showProxy: boolean;
  maxArrayLength: number | null;
  maxStringLength: number | null;
  breakLength: number;
  compact: number | boolean;
  sorted: boolean | ((a: string, b: string) => number);
  getters: boolean | "get" | "set";
  numericSeparator: boolean;
}

export type InspectOptions = { [K in keyof Options]?: Options[K] | undefined };
export type Stylize = (text: string, style: string) => string;

export const defaults: Options = {
  showHidden: false,
  depth: 2,
  colors: false,
  customInspect: true,
  showProxy: false,
  maxArrayLength: 100,
  maxStringLength: 10000,
  breakLength: 80,
  compact: 3,
  sorted: false,
  getters: false,
  numericSeparator: false,
};

/** One call of `inspect`. */
export interface Run {
  options: Options;
  stylize: Stylize;
  /** Prints a member. `level` counts the objects around it. */
  print(value: unknown, level: number, indentBy: number): string;
  indent: number;
  /** The objects being printed, outermost first. */
  path: object[];
  /** The number in each circular reference's label. */
  circular: Map<object, number> | undefined;
  /** The level of the object that was opened last; with it, a parent learns how deep its last child went. */
  lastLevel: number;
  /** Characters produced at each indentation, to stop before a string's size limit. */
  spent: number[];
}

/** An object taken apart, ready for layout. */
export interface Shape {
  /** What stands before the braces, such as a function's name. */
  base: string;
  open: string;
  close: string;
  keys: (string | symbol)[];
  /** Prints the members that are not properties. */
  items?: ((level: number) => string[]) | undefined;
  /** The array or typed array, whose items may be set in columns. */
  list?: ArrayLike<unknown> | undefined;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count > 1 ? "s" : ""}`;
}
