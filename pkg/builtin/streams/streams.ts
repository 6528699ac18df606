import { ReadableByteStreamController, ReadableStream, TransformStream, WritableStream } from "web-streams-polyfill";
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
  _readableStreamController: unknown;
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
