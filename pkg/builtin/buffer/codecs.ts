// Text to bytes and back, in each of Node's encodings.

import { base64Encode } from "ops:buffer";
import {
  asciiSlice,
  base64Slice,
  base64Write,
  hexSlice,
  hexWrite,
  latin1Slice,
  latin1Write,
  utf8Length,
  utf8Slice,
  utf8Write,
  utf16Slice,
  utf16Write,
} from "natives";

export type Encoding = "utf8" | "latin1" | "ascii" | "utf16le" | "base64" | "base64url" | "hex";

export interface Codec {
  name: Encoding;
  /** The most bytes that `write` gives. */
  byteLength(text: string): number;
  write(text: string, target: Uint8Array, offset: number, room: number): number;
  slice(source: Uint8Array, start: number, end: number): string;
}

/** A plain view: `subarray` would look up the species. */
export function part(bytes: Uint8Array, start: number, end: number): Uint8Array {
  if (start === 0 && end === bytes.length) return bytes;
  return new Uint8Array(bytes.buffer, bytes.byteOffset + start, end - start);
}

let sextets: Int8Array | undefined;

function makeSextets(): Int8Array {
  const table = new Int8Array(256).fill(-1);
  for (let i = 0; i < 62; i++)
    table["ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789".charCodeAt(i)] = i;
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
function writeLenientBase64(text: string, target: Uint8Array, offset: number, limit: number): number {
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

function base64Codec(name: Encoding, forURL: boolean): Codec {
  return {
    name,
    byteLength: base64Length,
    write: (text, target, offset, room) =>
      base64Write(text, target, offset, room, forURL) ?? writeLenientBase64(text, target, offset, room),
    slice: (source, start, end) =>
      base64Slice(source, start, end, forURL) ?? base64Encode(part(source, start, end), forURL),
  };
}

export const utf8: Codec = { name: "utf8", byteLength: utf8Length, write: utf8Write, slice: utf8Slice };
const latin1: Codec = { name: "latin1", byteLength: (text) => text.length, write: latin1Write, slice: latin1Slice };
const ascii: Codec = { name: "ascii", byteLength: latin1.byteLength, write: latin1Write, slice: asciiSlice };
const utf16le: Codec = { name: "utf16le", byteLength: (text) => text.length * 2, write: utf16Write, slice: utf16Slice };
const hex: Codec = { name: "hex", byteLength: (text) => text.length >>> 1, write: hexWrite, slice: hexSlice };
const base64 = base64Codec("base64", false);
const base64url = base64Codec("base64url", true);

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
