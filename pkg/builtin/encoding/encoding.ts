import { utf8Read, utf8Write } from "natives";
import { type BufferSource, bytesOf, defineInterface, joinBytes } from "../dom/interface.ts";
import { invalidArgType, nodeError } from "../errors/errors.ts";
import { type Charset, charsetFor } from "./charsets.ts";
import { encodeUtf8 } from "./utf8.ts";

export class TextEncoder {
  get encoding(): string {
    return "utf-8";
  }

  encode(input = ""): Uint8Array<ArrayBuffer> {
    return encodeUtf8(`${input}`);
  }

  encodeInto(source: string, destination: Uint8Array): { read: number; written: number } {
    if (typeof source !== "string") throw invalidArgType("src", "string", source);
    if (!(destination instanceof Uint8Array)) throw invalidArgType("dest", "Uint8Array", destination);
    const written = utf8Write(source, destination, 0, destination.length);
    return { read: written && utf8Read(), written };
  }
}

export interface TextDecoderOptions {
  fatal?: boolean;
  ignoreBOM?: boolean;
}

/** An own property, so that deep comparisons tell decoders apart. */
const settings = Symbol("settings");

export class TextDecoder {
  declare [settings]: { encoding: string; fatal: boolean; ignoreBOM: boolean };
  readonly #charset: Charset;
  /** The start of a character that the last streamed chunk cut off. */
  #held: Uint8Array | undefined;
  #atStart = true;

  constructor(label = "utf-8", options: TextDecoderOptions | null = null) {
    const charset = charsetFor(`${label}`);
    if (!charset) throw nodeError(RangeError, "ERR_ENCODING_NOT_SUPPORTED", `The "${label}" encoding is not supported`);
    if (options !== null && Object(options) !== options) throw invalidArgType("options", "object", options);
    this.#charset = charset;
    this[settings] = { encoding: charset.name, fatal: !!options?.fatal, ignoreBOM: !!options?.ignoreBOM };
  }

  get encoding(): string {
    return this.#charset.name;
  }

  get fatal(): boolean {
    return this[settings].fatal;
  }

  get ignoreBOM(): boolean {
    return this[settings].ignoreBOM;
  }

  decode(input: BufferSource = new Uint8Array(0), options: { stream?: boolean } | null = null): string {
    let bytes = bytesOf(input, "input");
    if (this.#held) bytes = joinBytes([this.#held, bytes]);
    const stream = !!options?.stream;
    const cut = stream ? this.#charset.unfinished(bytes) : 0;
    this.#held = cut ? new Uint8Array(bytes.subarray(-cut)) : undefined;

    const text = this.#charset.decode(cut ? bytes.subarray(0, -cut) : bytes, this[settings].fatal);
    const atStart = this.#atStart;
    this.#atStart = !stream || (atStart && text === "");
    if (text === undefined) {
      const message = `The encoded data was not valid for encoding ${this.#charset.name}`;
      throw nodeError(TypeError, "ERR_ENCODING_INVALID_ENCODED_DATA", message);
    }
    return atStart && !this[settings].ignoreBOM && text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
  }
}

defineInterface(TextEncoder, "TextEncoder", ["encoding"]);
defineInterface(TextDecoder, "TextDecoder", ["encoding", "fatal", "ignoreBOM"]);
