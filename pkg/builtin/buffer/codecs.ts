// Text to bytes and back, in each of Node's encodings.

import { latin1Slice, latin1Write, utf8Length, utf8Slice, utf8Write } from "natives";
import { base64Decode, base64Encode, hexDecode, hexEncode } from "ops:buffer";

export type Encoding = "utf8" | "latin1" | "ascii" | "utf16le" | "base64" | "base64url" | "hex";

export interface Codec {
  name: Encoding;
  /** The most bytes that `write` gives. */
  byteLength(text: string): number;
  write(text: string, target: Uint8Array, offset: number, room: number): number;
  slice(source: Uint8Array, start: number, end: number): string;
}

/** Below this many bytes a loop here beats a call into Go. */
export const smallInput = 256;

/** A plain view: `subarray` would look up the species. */
export function part(bytes: Uint8Array, start: number, end: number): Uint8Array {
  if (start === 0 && end === bytes.length) return bytes;
  return new Uint8Array(bytes.buffer, bytes.byteOffset + start, end - start);
}

let scratch: Uint8Array | undefined;

function room(): Uint8Array {
  scratch ??= new Uint8Array(2 * smallInput + 4);
  return scratch;
}

const alphanumerics = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
let sextets: Int8Array | undefined;

function makeSextets(): Int8Array {
  const table = new Int8Array(256).fill(-1);
  for (let i = 0; i < 62; i++) table[alphanumerics.charCodeAt(i)] = i;
  table[43] = table[45] = 62;
  table[47] = table[95] = 63;
  return table;
}

function base64Length(text: string): number {
  let length = text.length;
  if (text.charCodeAt(length - 1) === 61) length--;
  if (length > 1 && text.charCodeAt(length - 1) === 61) length--;
  return (length * 3) >>> 2;
}

/** Takes both alphabets, skips what is in neither, and stops at padding. */
function writeBase64(text: string, target: Uint8Array, offset: number, limit: number, forURL: boolean): number {
  if (text.length > smallInput) {
    const written = base64Decode(text, part(target, offset, offset + limit), forURL);
    if (written >= 0) return written;
  }
  sextets ??= makeSextets();
  const table = sextets;
  let written = 0;
  let bits = 0;
  let held = 0;
  for (let i = 0; i < text.length && written < limit; i++) {
    const code = text.charCodeAt(i) & 255;
    if (table[code] < 0) {
      if (text.charCodeAt(i) === 61) break;
      continue;
    }
    held = ((held & 255) << 6) | table[code];
    bits += 6;
    if (bits >= 8) {
      bits -= 8;
      target[offset + written++] = held >> bits;
    }
  }
  return written;
}

/** V8 10.9 lacks it. */
const toBase64 = Uint8Array.prototype.toBase64 as Uint8Array["toBase64"] | undefined;

function sliceBase64(source: Uint8Array, start: number, end: number, digits: string, forURL: boolean): string {
  if (end - start > smallInput && toBase64 && !forURL) return toBase64.call(part(source, start, end));
  if (end - start > smallInput) return base64Encode(part(source, start, end), forURL);
  const out = room();
  let n = 0;
  for (let i = start; i < end; i += 3) {
    const group = (source[i] << 16) | (i + 1 < end ? source[i + 1] << 8 : 0) | (i + 2 < end ? source[i + 2] : 0);
    out[n++] = digits.charCodeAt(group >> 18);
    out[n++] = digits.charCodeAt((group >> 12) & 63);
    out[n++] = digits.charCodeAt((group >> 6) & 63);
    out[n++] = digits.charCodeAt(group & 63);
  }
  const unpadded = Math.ceil(((end - start) * 4) / 3);
  for (let i = unpadded; i < n; i++) out[i] = 61;
  return latin1Slice(out, 0, forURL ? unpadded : n);
}

function base64Codec(name: Encoding, digits: string): Codec {
  const forURL = name === "base64url";
  return {
    name,
    byteLength: base64Length,
    write: (text, target, offset, limit) => writeBase64(text, target, offset, limit, forURL),
    slice: (source, start, end) => sliceBase64(source, start, end, digits, forURL),
  };
}

/** The value of a hexadecimal digit's character code, or -1. */
export function nibble(code: number): number {
  if (code >= 48 && code <= 57) return code - 48;
  const lower = code | 32;
  return lower >= 97 && lower <= 102 ? lower - 87 : -1;
}

const hex: Codec = {
  name: "hex",
  byteLength: (text) => text.length >>> 1,
  write(text, target, offset, limit) {
    if (text.length > smallInput) return hexDecode(text, part(target, offset, offset + limit));
    const most = Math.min(limit, text.length >>> 1);
    for (let i = 0; i < most; i++) {
      const byte = (nibble(text.charCodeAt(2 * i) & 255) << 4) | nibble(text.charCodeAt(2 * i + 1) & 255);
      if (byte < 0) return i;
      target[offset + i] = byte;
    }
    return most;
  },
  slice(source, start, end) {
    if (end - start > smallInput) return hexEncode(part(source, start, end));
    const out = room();
    let n = 0;
    for (let i = start; i < end; i++) {
      out[n++] = "0123456789abcdef".charCodeAt(source[i] >> 4);
      out[n++] = "0123456789abcdef".charCodeAt(source[i] & 15);
    }
    return latin1Slice(out, 0, n);
  },
};

const utf16le: Codec = {
  name: "utf16le",
  byteLength: (text) => text.length * 2,
  write(text, target, offset, limit) {
    const units = Math.min(text.length, limit >>> 1);
    for (let i = 0; i < units; i++) {
      const code = text.charCodeAt(i);
      target[offset + 2 * i] = code;
      target[offset + 2 * i + 1] = code >> 8;
    }
    return units * 2;
  },
  slice(source, start, end) {
    // The copy is aligned, which the source need not be.
    const units = new Uint16Array(new Uint8Array(part(source, start, end - ((end - start) & 1))).buffer);
    let text = "";
    for (let i = 0; i < units.length; i += 8192) text += Reflect.apply(String.fromCharCode, null, units.subarray(i, i + 8192));
    return text;
  },
};

export const utf8: Codec = { name: "utf8", byteLength: utf8Length, write: utf8Write, slice: utf8Slice };
const latin1: Codec = { name: "latin1", byteLength: (text) => text.length, write: latin1Write, slice: latin1Slice };

export function allAscii(bytes: Uint8Array, start: number, end: number): boolean {
  for (let i = start; i < end; i++) if (bytes[i] > 127) return false;
  return true;
}

const ascii: Codec = {
  ...latin1,
  name: "ascii",
  slice(source, start, end) {
    if (allAscii(source, start, end)) return latin1Slice(source, start, end);
    const masked = new Uint8Array(part(source, start, end)).map((byte) => byte & 127);
    return latin1Slice(masked, 0, masked.length);
  },
};

const base64 = base64Codec("base64", `${alphanumerics}+/`);
const base64url = base64Codec("base64url", `${alphanumerics}-_`);

function exactCodec(encoding: unknown): Codec | undefined {
  switch (encoding) {
    case "utf8":
    case "utf-8":
      return utf8;
    case "hex":
      return hex;
    case "base64":
      return base64;
    case "latin1":
    case "binary":
      return latin1;
    case "ascii":
      return ascii;
    case "base64url":
      return base64url;
    case "utf16le":
    case "utf-16le":
    case "ucs2":
    case "ucs-2":
      return utf16le;
  }
}

/** Takes any spelling that Node does. */
export function findCodec(encoding: unknown): Codec | undefined {
  return exactCodec(encoding) ?? exactCodec(`${encoding}`.toLowerCase());
}
