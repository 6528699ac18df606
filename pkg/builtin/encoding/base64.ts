import { latin1Slice, latin1Write } from "natives";
import { type Codec, findCodec } from "../buffer/codecs.ts";
import { needArguments } from "../dom/interface.ts";

/** The length up to which text counts as short. */
const smallInput = 256;

function invalid(message: string): Error {
  const { DOMException } = require("../dom/exception.ts") as typeof import("../dom/exception.ts");
  return new DOMException(message, "InvalidCharacterError");
}

const codec = findCodec("base64") as Codec;
let scratch: Uint8Array | undefined;

/** At least `size` bytes, to be used at once. */
function room(size: number): Uint8Array {
  scratch ??= new Uint8Array(16 * 1024);
  return size <= scratch.length ? scratch : new Uint8Array(size);
}

export function btoa(...args: [data: string]): string {
  needArguments(args.length, "input");
  const text = `${args[0]}`;
  if (/[\u0100-\uffff]/.test(text)) throw invalid("Invalid character");
  const bytes = room(text.length);
  return codec.slice(bytes, 0, latin1Write(text, bytes, 0, text.length));
}

const wellFormed = /^[A-Za-z0-9+/]*={0,2}$/;
/** V8 10.9 lacks it. */
const fromBase64 = Uint8Array.fromBase64 as typeof Uint8Array.fromBase64 | undefined;

/** The Infra standard's forgiving decode. The bytes are to be used at once. */
function decode(given: string): [bytes: Uint8Array, length: number] | undefined {
  if (given.length > smallInput && fromBase64) {
    try {
      const bytes = fromBase64(given);
      return [bytes, bytes.length];
    } catch {
      return undefined;
    }
  }
  let text = given;
  if (!wellFormed.test(text)) {
    text = text.replace(/[\t\n\f\r ]+/g, "");
    if (!wellFormed.test(text)) return undefined;
  }
  if (text.length % 4 === 1 || (text.length % 4 > 0 && text.endsWith("="))) return undefined;
  const bytes = room(text.length);
  return [bytes, codec.write(text, bytes, 0, text.length)];
}

/** Gives null for text that `atob` refuses. */
export function decodeBase64(text: string): Uint8Array | null {
  const decoded = decode(text);
  return decoded ? decoded[0].slice(0, decoded[1]) : null;
}

export function atob(...args: [data: string]): string {
  needArguments(args.length, "input");
  const text = `${args[0]}`;
  const decoded = decode(text);
  if (decoded) return latin1Slice(decoded[0], 0, decoded[1]);
  const foreign = /[^\t\n\f\r A-Za-z0-9+/]/.test(text);
  throw invalid(foreign ? "Invalid character" : "The string to be decoded is not correctly encoded.");
}
