export interface AssertionErrorOptions {
  /** Without one, the message is made from the other options. */
  message?: unknown;
  actual?: unknown;
  expected?: unknown;
  operator?: string | undefined;
  /** This function's frame, and those above it, are left out of the stack. */
  stackStartFn?: unknown;
  /** "full" shortens nothing. */
  diff?: "simple" | "full" | undefined;
}

const messages = () => require("./messages.ts") as typeof import("./messages.ts");

/** What a failed assertion throws. */
export class AssertionError extends Error {
  declare generatedMessage: boolean;
  declare code: "ERR_ASSERTION";
  declare actual: unknown;
  declare expected: unknown;
  declare operator: string | undefined;
  declare diff: "simple" | "full";

  constructor(options: AssertionErrorOptions) {
    super(messages().compose(options));
    const { actual, expected, operator, diff = "simple" } = options;
    Object.assign(this, {
      generatedMessage: !options.message,
      code: "ERR_ASSERTION",
      actual,
      expected,
      operator,
      diff,
    });
    // The stack's header is fixed when it is first read, and shows the code.
    Object.defineProperty(this, "name", {
      value: "AssertionError [ERR_ASSERTION]",
      writable: true,
      configurable: true,
    });
    Error.captureStackTrace(this, options.stackStartFn ?? new.target);
    void this.stack;
    this.name = "AssertionError";
  }

  override toString(): string {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  /** The message shows the values already, so their properties are not shown again. */
  [Symbol.for("nodejs.util.inspect.custom")](_depth: number, options: object): string {
    return messages().inspectBriefly(this, options);
  }
}
