import { invalidArgType, unknownEncoding } from "../errors/errors.ts";
import { asBuffer, Buffer, type Encoding, findCodec } from "./buffer.ts";

/** How many bytes the UTF-8 sequence that starts with this byte has. */
function sequenceLength(lead: number): number {
  return lead >= 0xf8 ? 1 : lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : lead >= 0xc0 ? 2 : 1;
}

/** How many bytes at the end need more input before they can be decoded. */
function unfinished(bytes: Uint8Array, encoding: Encoding): number {
  const length = bytes.length;
  if (encoding === "base64" || encoding === "base64url") return length % 3;
  if (encoding === "utf16le") {
    const odd = length % 2;
    return length > 1 && (bytes[length - odd - 1] & 0xfc) === 0xd8 ? odd + 2 : odd;
  }
  if (encoding !== "utf8") return 0;
  for (let back = 1; back <= 3 && back <= length; back++) {
    const byte = bytes[length - back];
    if ((byte & 0xc0) !== 0x80) return sequenceLength(byte) > back ? back : 0;
  }
  return 0;
}

const held = Symbol("held");

export interface StringDecoder {
  encoding: Encoding;
  [held]: Buffer | undefined;
  write(chunk: string | ArrayBufferView): string;
  end(chunk?: string | ArrayBufferView): string;
  readonly lastNeed: number;
  readonly lastTotal: number;
  readonly lastChar: Buffer;
}

/** A plain function, because iconv-lite inherits with `StringDecoder.call(this)`. */
export const StringDecoder = function (this: StringDecoder, encoding?: string) {
  const codec = findCodec(encoding || "utf8");
  if (!codec) throw unknownEncoding(encoding);
  this.encoding = codec.name;
  this[held] = undefined;
} as unknown as new (
  encoding?: string,
) => StringDecoder;

const methods: Omit<StringDecoder, "encoding" | typeof held> & ThisType<StringDecoder> = {
  write(chunk) {
    if (typeof chunk === "string") return chunk;
    if (!ArrayBuffer.isView(chunk)) throw invalidArgType("buf", ["Buffer", "TypedArray", "DataView"], chunk);
    const bytes = this[held] ? Buffer.concat([this[held], asBuffer(chunk)]) : asBuffer(chunk);
    const whole = bytes.length - unfinished(bytes, this.encoding);
    this[held] = whole < bytes.length ? Buffer.from(bytes.subarray(whole)) : undefined;
    return bytes.toString(this.encoding, 0, whole);
  },
  end(chunk) {
    const text = (chunk === undefined ? "" : this.write(chunk)) + (this[held]?.toString(this.encoding) ?? "");
    this[held] = undefined;
    return text;
  },
  get lastTotal() {
    const bytes = this[held];
    if (!bytes) return 0;
    if (this.encoding === "utf8") return sequenceLength(bytes[0]);
    return this.encoding !== "utf16le" ? 3 : bytes.length === 1 ? 2 : 4;
  },
  get lastNeed() {
    return this.lastTotal - (this[held]?.length ?? 0);
  },
  get lastChar() {
    return Buffer.concat([this[held] ?? Buffer.alloc(0)], 4);
  },
};
Object.defineProperties(StringDecoder.prototype, Object.getOwnPropertyDescriptors(methods));

export default { StringDecoder };
