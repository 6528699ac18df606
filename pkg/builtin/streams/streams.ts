import { ReadableByteStreamController, ReadableStream, TransformStream, WritableStream } from "web-streams-polyfill";
import { queueMicrotask } from "../core/core.ts";
import { defineInterface } from "../dom/interface.ts";

export {
  ByteLengthQueuingStrategy,
  CountQueuingStrategy,
  ReadableByteStreamController,
  ReadableStream,
  ReadableStreamBYOBReader,
  ReadableStreamBYOBRequest,
  ReadableStreamDefaultController,
  ReadableStreamDefaultReader,
  TransformStream,
  TransformStreamDefaultController,
  WritableStream,
  WritableStreamDefaultController,
  WritableStreamDefaultWriter,
} from "web-streams-polyfill";

/** The library's fields for the standard's internal slots, which no public member reveals. */
interface Slots {
  _state: string;
  _disturbed: boolean;
  _storedError: unknown;
  _readableStreamController?: { error(reason: unknown): void };
  _writableStreamController?: { error(reason: unknown): void };
}

function slotsOf(stream: object): Slots {
  return stream as Slots;
}

/** Whether anything has read from the stream or canceled it. */
export function isDisturbed(stream: ReadableStream): boolean {
  return slotsOf(stream)._disturbed;
}

defineInterface(ReadableStream, "ReadableStream", (stream) => ({
  locked: stream.locked,
  state: slotsOf(stream)._state,
  supportsBYOB: slotsOf(stream)._readableStreamController instanceof ReadableByteStreamController,
}));
defineInterface(WritableStream, "WritableStream", (stream) => ({
  locked: stream.locked,
  state: slotsOf(stream)._state,
}));
defineInterface(TransformStream, "TransformStream", ["readable", "writable"]);

// Node's stream module and its npm twin ask web streams for their state by these symbols.
for (const [name, get] of Object.entries({
  disturbed: (slots: Slots) => slots._disturbed,
  errored: (slots: Slots) => slots._state === "errored",
  readable: (slots: Slots) => slots._state === "readable",
})) {
  Object.defineProperty(ReadableStream.prototype, Symbol.for(`nodejs.stream.${name}`), {
    configurable: true,
    get(this: Slots) {
      return get(this);
    },
  });
}

/** Settles when the stream has closed or failed. Only a reader could tell otherwise, and it would lock the stream. */
function whenOver(stream: Slots): Promise<void> {
  return new Promise((resolve, reject) => {
    let state = stream._state;
    const set = (next: string): void => {
      state = next;
      if (state === "closed") resolve();
      // The library stores the error after the state.
      if (state === "errored") queueMicrotask(() => reject(stream._storedError));
    };
    Object.defineProperty(stream, "_state", { get: () => state, set });
    set(state);
  });
}

// `finished` and `addAbortSignal` use these.
const closedKey = Symbol.for("nodejs.webstream.isClosedPromise");
for (const { prototype } of [ReadableStream, WritableStream]) {
  Object.defineProperty(prototype, closedKey, {
    get(this: Slots) {
      const value = { promise: whenOver(this) };
      Object.defineProperty(this, closedKey, { value });
      return value;
    },
  });
  Object.defineProperty(prototype, Symbol.for("nodejs.webstream.controllerErrorFunction"), {
    value(this: Slots, error: unknown) {
      (this._readableStreamController ?? this._writableStreamController)?.error(error);
    },
  });
}

// Node takes a string as the iterable that it is, where the library wants an object.
const { from } = ReadableStream;
ReadableStream.from = (source) => from(typeof source === "string" ? Object(source) : source);
