import { invalidArgValue, nodeError, validateInteger } from "../errors/errors.ts";
import type { InspectOptions } from "../inspect/inspect.ts";
import { console, createMethods, type Methods } from "./console.ts";

interface Output {
  isTTY?: boolean;
  write(text: string, done?: (error?: Error) => void): unknown;
  once?(event: "error", listener: () => void): unknown;
}

interface Options {
  stdout: Output;
  stderr?: Output | undefined;
  ignoreErrors?: boolean | undefined;
  colorMode?: boolean | "auto";
  inspectOptions?: InspectOptions;
  groupIndentation?: number;
}

const implementations = new WeakMap<object, Methods>();
const names = Object.keys(console).filter((name) => name !== "Console");

function writeQuietly(stream: Output, text: string): void {
  try {
    stream.write(text, (error) => error && stream.once?.("error", () => {}));
  } catch (error) {
    if (error instanceof RangeError) throw error;
  }
}

/** A plain function, since Node's may be called without `new`. */
export function Console(this: Methods, first: Options | Output, second?: Output, ignoring?: boolean): unknown {
  if (!(this instanceof Console)) return Reflect.construct(Console, [first, second, ignoring]);
  const positional = !first || "write" in first;
  const options: Options = positional ? { stdout: first as Output, stderr: second, ignoreErrors: ignoring } : first;
  const {
    stdout,
    stderr = stdout,
    ignoreErrors = true,
    colorMode = "auto",
    inspectOptions,
    groupIndentation = 2,
  } = options;
  for (const [name, stream] of Object.entries({ stdout, stderr })) {
    if (typeof stream?.write === "function") continue;
    throw nodeError(TypeError, "ERR_CONSOLE_WRITABLE_STREAM", `Console expects a writable stream instance for ${name}`);
  }
  if (typeof colorMode !== "boolean" && colorMode !== "auto") throw invalidArgValue("colorMode", colorMode);
  validateInteger(groupIndentation, "groupIndentation", 0, 1000);
  const streams = { 1: stdout, 2: stderr };
  const methods = createMethods(
    {
      write: (channel, text) => (ignoreErrors ? writeQuietly(streams[channel], text) : streams[channel].write(text)),
      options: (channel) => ({
        colors: colorMode === "auto" ? !!streams[channel].isTTY : colorMode,
        ...inspectOptions,
      }),
      indent: "",
      indentBy: groupIndentation,
    },
    () => this,
  );
  implementations.set(this, methods);
  for (const name of names) this[name] = this[name].bind(this);
}

for (const name of names) {
  Console.prototype[name] = function (this: object, ...args: unknown[]) {
    (implementations.get(this) ?? console)[name](...args);
  };
}

Object.defineProperty(Console, Symbol.hasInstance, {
  value(this: typeof Console, value: object) {
    return (this === Console && value === console) || Object.prototype.isPrototypeOf.call(this.prototype, value);
  },
});
