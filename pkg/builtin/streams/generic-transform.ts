import type { Transformer } from "web-streams-polyfill";
import { defineInterface } from "../dom/interface.ts";
import { type ReadableStream, TransformStream, type WritableStream } from "./streams.ts";

/** The two ends of a TransformStream, for classes that are not one themselves. */
export class GenericTransform<In, Out> {
  readonly #stream: TransformStream<In, Out>;

  constructor(transformer: Transformer<In, Out>) {
    this.#stream = new TransformStream(transformer);
  }

  get readable(): ReadableStream<Out> {
    return this.#stream.readable;
  }

  get writable(): WritableStream<In> {
    return this.#stream.writable;
  }
}

defineInterface(GenericTransform, "GenericTransform", ["readable", "writable"]);
