import { type BufferSource, bytesOf, defineInterface } from "../dom/interface.ts";
import { TextDecoder, type TextDecoderOptions } from "../encoding/encoding.ts";
import { encodeUtf8 } from "../encoding/utf8.ts";
import { GenericTransform } from "./generic-transform.ts";

export class TextEncoderStream extends GenericTransform<string, Uint8Array> {
  constructor() {
    /** A high surrogate whose partner may start the next chunk. */
    let held = "";
    super({
      transform(chunk, controller) {
        const text = `${held}${chunk}`;
        held = (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800 ? text.slice(-1) : "";
        if (text !== held) controller.enqueue(encodeUtf8(held ? text.slice(0, -1) : text));
      },
      flush(controller) {
        if (held) controller.enqueue(encodeUtf8(held));
      },
    });
  }

  get encoding(): string {
    return "utf-8";
  }
}

export class TextDecoderStream extends GenericTransform<BufferSource, string> {
  readonly #decoder: TextDecoder;

  constructor(label = "utf-8", options: TextDecoderOptions = {}) {
    const decoder = new TextDecoder(label, options);
    super({
      transform(chunk, controller) {
        const text = decoder.decode(bytesOf(chunk, "chunk"), { stream: true });
        if (text) controller.enqueue(text);
      },
      flush(controller) {
        const text = decoder.decode();
        if (text) controller.enqueue(text);
      },
    });
    this.#decoder = decoder;
  }

  get encoding(): string {
    return this.#decoder.encoding;
  }

  get fatal(): boolean {
    return this.#decoder.fatal;
  }

  get ignoreBOM(): boolean {
    return this.#decoder.ignoreBOM;
  }
}

defineInterface(TextEncoderStream, "TextEncoderStream");
defineInterface(TextDecoderStream, "TextDecoderStream");
