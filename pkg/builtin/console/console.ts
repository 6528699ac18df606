// The console global. Many files load it, so all but the printing of simple values is behind `require`.

import { wantsColor } from "ops:console";
import { write } from "ops:core";
import { now } from "natives";
import { hooks } from "../core/core.ts";
import type { InspectOptions } from "../inspect/inspect.ts";

export type Channel = 1 | 2;

/** Where a console prints, and what it remembers. */
export interface Sink {
  write(channel: Channel, text: string): void;
  /** Undefined means the defaults. */
  options(channel: Channel): InspectOptions | undefined;
  indent: string;
  indentBy: number;
  counts?: Map<string, number>;
  timers?: Map<string, number>;
}

const inspecting = () => require("../inspect/inspect.ts") as typeof import("../inspect/inspect.ts");
const extras = () => require("./extras.ts") as typeof import("./extras.ts");

/** The line, if no argument needs `inspect`. */
function simpleLine(args: unknown[], plain: boolean): string | undefined {
  const first = args[0];
  if (typeof first === "string") {
    if (args.length === 1) return first;
    if (first.includes("%")) return;
  }
  let line = "";
  for (let i = 0; i < args.length; i++) {
    const value = args[i];
    const simple =
      typeof value === "number" ? value !== 0 || 1 / value > 0 : typeof value === "boolean" || value == null;
    if (typeof value !== "string" && !(simple && plain)) return;
    line += i > 0 ? ` ${value}` : `${value}`;
  }
  return line;
}

export function print(sink: Sink, channel: Channel, args: unknown[]): void {
  const options = sink.options(channel);
  const line = simpleLine(args, options === undefined) ?? inspecting().formatWithOptions(options, ...args);
  sink.write(channel, `${sink.indent ? sink.indent + line.replaceAll("\n", `\n${sink.indent}`) : line}\n`);
}

export type Methods = Record<string, (...args: unknown[]) => void>;

/** `owner` gives the console whose `log` and `warn`, which a test may have replaced, the other methods call. */
export function createMethods(sink: Sink, owner: () => Methods): Methods {
  const group = (...label: unknown[]) => {
    if (label.length > 0) owner().log(...label);
    sink.indent += " ".repeat(sink.indentBy);
  };
  // Node's have an effect only under a debugger or on its own terminal.
  const nothing = () => {};
  return {
    log: (...args) => print(sink, 1, args),
    info: (...args) => print(sink, 1, args),
    debug: (...args) => print(sink, 1, args),
    warn: (...args) => print(sink, 2, args),
    error: (...args) => print(sink, 2, args),
    dirxml: (...args) => print(sink, 1, args),
    dir(value, options) {
      const text = inspecting().inspect(value, { customInspect: false, ...sink.options(1), ...(options as object) });
      print(sink, 1, [text]);
    },
    time: (label = "default") => extras().time(sink, `${label}`),
    timeEnd: (label = "default") => extras().timeLog(sink, owner(), `${label}`, undefined),
    timeLog: (label = "default", ...data) => extras().timeLog(sink, owner(), `${label}`, data),
    trace: function trace(...args) {
      const error = { name: "Trace", message: inspecting().formatWithOptions(sink.options(2), ...args), stack: "" };
      Error.captureStackTrace(error, trace);
      owner().error(error.stack);
    },
    assert(condition, ...args) {
      if (condition) return;
      owner().warn(typeof args[0] === "string" ? `Assertion failed: ${args.shift()}` : "Assertion failed", ...args);
    },
    count: (label = "default") => extras().count(sink, owner(), `${label}`),
    countReset: (label = "default") => extras().countReset(sink, `${label}`),
    group,
    groupCollapsed: group,
    groupEnd() {
      sink.indent = sink.indent.slice(sink.indentBy);
    },
    table: (data, columns) => extras().table(sink, owner(), data, columns),
    clear: nothing,
    profile: nothing,
    profileEnd: nothing,
    timeStamp: nothing,
  };
}

interface Output {
  write(text: string): unknown;
  listenerCount(event: string): number;
}

const outputs: { stream: Output; original: unknown }[] = [];

/** Tells the console of process.stdout or stderr, so that it prints through a `write` that a test has replaced. */
export function watchOutput(fd: number, stream: Output): void {
  outputs[fd] = { stream, original: stream.write };
}

let unreadSince: number | undefined;

/** A program that listens hears of the closed pipe. Another may finish, but not print to nobody for ever. */
function readerGone(stream: Output | undefined, text: string): void {
  unreadSince ??= now();
  if (stream?.listenerCount("error")) stream.write(text);
  else if (now() - unreadSince > 1000) hooks.exit(141); // as a shell reports SIGPIPE
}

let colored: boolean | undefined;

export const console: Methods = createMethods(
  {
    write(channel, text) {
      const output = outputs[channel];
      if (output !== undefined && output.stream.write !== output.original) output.stream.write(text);
      else if (!write(channel, text)) readerGone(output?.stream, text);
    },
    options() {
      colored ??= wantsColor();
      return colored ? { colors: true } : undefined;
    },
    indent: "",
    indentBy: 2,
  },
  () => console,
);

Object.defineProperties(console, {
  Console: {
    get: () => (require("./console-class.ts") as typeof import("./console-class.ts")).Console,
    enumerable: true,
    configurable: true,
  },
  [Symbol.toStringTag]: { value: "console", configurable: true },
});

export default console;
