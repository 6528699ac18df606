/** What only V8 can do. Implemented in pkg/v8host/natives*.cc. */
declare module "natives" {
  /** The value's internal type, which no prototype or Symbol.toStringTag can fake; see brand.enum.ts. */
  export function brandOf(value: unknown): number;
  /** State 0 is pending, 1 fulfilled, 2 rejected. */
  export function promiseDetails(promise: Promise<unknown>): [state: 0 | 1 | 2, result?: unknown];
  export function proxyDetails(value: unknown): [target: object, handler: object] | undefined;
  /** The contents of a weak collection or of a Map or Set iterator, without consuming it. */
  export function previewEntries(value: object): [entries: unknown[], isKeyValue: boolean] | undefined;
  /** Own keys and symbols that are not array indices. */
  export function ownNonIndexKeys(value: object, onlyEnumerable: boolean): (string | symbol)[];
  export function constructorName(value: object): string;

  export function utf8Length(text: string): number;
  /** Writes whole characters only. Returns the bytes written; `utf8Read()` then gives the UTF-16 units consumed. */
  export function utf8Write(text: string, target: ArrayBufferView, offset: number, maxLength: number): number;
  export function utf8Read(): number;
  /** Replaces invalid sequences with U+FFFD, and keeps a BOM. */
  export function utf8Slice(source: ArrayBufferView, start: number, end: number): string;
  export function latin1Write(text: string, target: ArrayBufferView, offset: number, maxLength: number): number;
  export function latin1Slice(source: ArrayBufferView, start: number, end: number): string;
  /** Drops the top bit of each byte. */
  export function asciiSlice(source: ArrayBufferView, start: number, end: number): string;
  export function utf16Write(text: string, target: ArrayBufferView, offset: number, maxLength: number): number;
  export function utf16Slice(source: ArrayBufferView, start: number, end: number): string;
  /** Stops at the first pair that is not hexadecimal. */
  export function hexWrite(text: string, target: ArrayBufferView, offset: number, maxLength: number): number;
  export function hexSlice(source: ArrayBufferView, start: number, end: number): string;
  /** Undefined if the text is irregular or does not fit, and always on V8 10.9. */
  export function base64Write(
    text: string,
    target: ArrayBufferView,
    offset: number,
    maxLength: number,
    forURL: boolean,
  ): number | undefined;
  /** Undefined on V8 10.9. */
  export function base64Slice(source: ArrayBufferView, start: number, end: number, forURL: boolean): string | undefined;
  /** Returns -1, 0 or 1. */
  export function compareBytes(a: ArrayBufferView, b: ArrayBufferView): number;
  export function indexOfBytes(bytes: ArrayBufferView, pattern: ArrayBufferView, from: number): number;

  /**
   * V8's structured clone. `fail` makes the error for a value that cannot be cloned. Objects for which
   * `cloneHost` returns something are replaced by it (V8 13.6 only). The `transfer` buffers are detached.
   */
  export function structuredCopy(
    value: unknown,
    transfer: ArrayBuffer[],
    fail: (message: string) => Error,
    cloneHost?: (value: object) => object | undefined,
  ): unknown;

  /** Writes a structured clone into what `allocate` gives. Each typed array or DataView is written with its `kindOf`. */
  export function serializeMessage<T extends Uint8Array>(
    value: unknown,
    kindOf: (view: object) => number,
    allocate: (size: number) => T,
  ): T;
  export function deserializeMessage(bytes: Uint8Array, makeView: (kind: number, bytes: Uint8Array) => object): unknown;

  /** May hold another file's data, so the caller overwrites all of it. Gives undefined if it cannot. */
  export function uninitializedMemory(size: number): ArrayBuffer | undefined;
  /** If all of `memory` is ASCII, detaches it and returns it as a string, without a copy. */
  export function adoptAscii(memory: ArrayBuffer): string | undefined;

  export function engineVersion(): string;
  /** In bytes. */
  export function heapStatistics(): [total: number, used: number, external: number];

  /** Milliseconds on a monotonic clock. */
  export function now(): number;
  export function getContinuation(): unknown;
  export function setContinuation(value: unknown): void;
  export function runMicrotasks(): void;
  /** `fn` must not throw, and on V8 10.9 runs without the caller's context. */
  export function enqueueMicrotask(fn: () => void): void;
  /** Promise, reason and context of each rejection that is still unhandled, in one flat list. */
  export function takeRejections(): unknown[] | undefined;
  /** Runs one task that V8 posted for itself, if there is one. */
  export function pumpPlatform(): boolean;
  /** Whether WebAssembly is being compiled on another thread. */
  export function hasBackgroundWork(): boolean;

  /** These take the id of a module that the linker has loaded. */
  export function evaluateModule(id: number): Promise<void>;
  export function moduleNamespace(id: number): Record<string, unknown>;
  export function moduleIsAsync(id: number): boolean;
  /** Links the module's graph without running it. */
  export function instantiateModule(id: number): void;
  /** A CommonJS module's function, of (exports, require, module, __filename, __dirname). */
  export function moduleFunction(id: number): (this: unknown, ...args: unknown[]) => unknown;
  /** Gives the named imports of builtins the values that their default exports now hold. */
  export function syncBuiltinExports(): void;
  /** Compiles a function body that no cache knows. */
  export function compileFunction(body: string, name: string, params: string[]): (...args: unknown[]) => unknown;
  /** Runs a classic script in the scope of a `newRealm` global, or else of ours. With null it only checks the syntax. */
  export function runScript(code: string, name: string, global?: object | null): unknown;
  /** The global object of a new realm, which holds only the language's own values. */
  export function newRealm(): object;
}

/** Loads another builtin file on first use: `require("./x.ts") as typeof import("./x.ts")`. */
declare function require(specifier: string): unknown;

// V8's stack trace API.
interface ErrorConstructor {
  stackTraceLimit: number;
  captureStackTrace(target: object, above?: unknown): void;
  prepareStackTrace?: ((error: Error, sites: unknown[]) => unknown) | undefined;
}
