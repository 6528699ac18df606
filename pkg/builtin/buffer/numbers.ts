// Buffer's methods that read and write numbers.

import { invalidArgType, nodeError, outOfRange, validateNumber } from "../errors/errors.ts";

type Bytes = Uint8Array;

export function outOfBounds(name?: string): Error {
  const message = name ? `"${name}" is outside of buffer bounds` : "Attempt to access memory outside buffer bounds";
  return nodeError(RangeError, "ERR_BUFFER_OUT_OF_BOUNDS", message);
}

function badOffset(offset: number, last: number): Error {
  validateNumber(offset, "offset");
  if (Math.floor(offset) !== offset) return outOfRange("offset", "an integer", offset);
  return last < 0 ? outOfBounds() : outOfRange("offset", `>= 0 and <= ${last}`, offset);
}

function check(bytes: Bytes, offset: number, size: number): void {
  if (typeof offset !== "number" || bytes[offset] === undefined || bytes[offset + size - 1] === undefined) {
    throw badOffset(offset, bytes.length - size);
  }
}

function badValue(value: number | bigint, size: number, signed: boolean): Error {
  const bits = size * 8 - (signed ? 1 : 0);
  if (size <= 4) return outOfRange("value", `>= ${signed ? -(2 ** bits) : 0} and <= ${2 ** bits - 1}`, value);
  const n = typeof value === "bigint" ? "n" : "";
  return outOfRange("value", `>= ${signed ? `-(2${n} ** ${bits}${n})` : `0${n}`} and < 2${n} ** ${bits}${n}`, value);
}

function read16(bytes: Bytes, at: number, little: boolean): number {
  check(bytes, at, 2);
  return little ? bytes[at] | (bytes[at + 1] << 8) : (bytes[at] << 8) | bytes[at + 1];
}

function read32(bytes: Bytes, at: number, little: boolean): number {
  check(bytes, at, 4);
  return little
    ? bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)
    : (bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3];
}

/** Writes up to four bytes. `min` and `max` are passed so that they are constants once this is inlined. */
function write(bytes: Bytes, input: number, at: number, size: number, little: boolean, min: number, max: number) {
  const value = +input;
  if (value < min || value > max) throw badValue(value, size, min < 0);
  check(bytes, at, size);
  const low = little ? at : at + size - 1;
  const step = little ? 1 : -1;
  bytes[low] = value;
  if (size > 1) bytes[low + step] = value >> 8;
  if (size > 2) {
    bytes[low + 2 * step] = value >> 16;
    bytes[low + 3 * step] = value >> 24;
  }
  return at + size;
}

function checkSize(size: number): void {
  validateNumber(size, "byteLength");
  if (Math.floor(size) !== size) throw outOfRange("byteLength", "an integer", size);
  if (size < 1 || size > 6) throw outOfRange("byteLength", ">= 1 and <= 6", size);
}

function readSized(bytes: Bytes, at: number, size: number, little: boolean, signed: boolean): number {
  validateNumber(at, "offset");
  checkSize(size);
  check(bytes, at, size);
  let value = 0;
  for (let i = 0; i < size; i++) {
    const byte = bytes[little ? at + size - 1 - i : at + i];
    value = value * 256 + (i === 0 && signed ? (byte << 24) >> 24 : byte);
  }
  return value;
}

function writeSized(bytes: Bytes, input: number, at: number, size: number, little: boolean, signed: boolean): number {
  checkSize(size);
  const limit = 2 ** (size * 8 - (signed ? 1 : 0));
  if (input < (signed ? -limit : 0) || input > limit - 1) throw badValue(+input, size, signed);
  check(bytes, at, size);
  for (let i = 0, rest = Math.trunc(input); i < size; i++, rest = Math.floor(rest / 256)) {
    bytes[little ? at + i : at + size - 1 - i] = rest;
  }
  return at + size;
}

// Floats and bigints pass through these.
const wideBytes = new Uint8Array(8);
const wide = new DataView(wideBytes.buffer);

function load(bytes: Bytes, at: number, size: number): DataView {
  check(bytes, at, size);
  for (let i = 0; i < size; i++) wideBytes[i] = bytes[at + i];
  return wide;
}

function store(bytes: Bytes, at: number, size: number): number {
  check(bytes, at, size);
  for (let i = 0; i < size; i++) bytes[at + i] = wideBytes[i];
  return at + size;
}

function writeFloat(bytes: Bytes, value: number, at: number, size: number, little: boolean): number {
  if (size === 4) wide.setFloat32(0, value, little);
  else wide.setFloat64(0, value, little);
  return store(bytes, at, size);
}

function writeBig(bytes: Bytes, value: bigint, at: number, little: boolean, signed: boolean): number {
  if (typeof value !== "bigint") throw invalidArgType("value", "bigint", value);
  if (value !== (signed ? BigInt.asIntN(64, value) : BigInt.asUintN(64, value))) throw badValue(value, 8, signed);
  wide.setBigInt64(0, value, little);
  return store(bytes, at, 8);
}

// Each is a function of its own, since closures of one function would share their type feedback.
export const numberMethods = {
  readUInt8(this: Bytes, offset = 0) {
    check(this, offset, 1);
    return this[offset];
  },
  readInt8(this: Bytes, offset = 0) {
    check(this, offset, 1);
    return (this[offset] << 24) >> 24;
  },
  writeUInt8(this: Bytes, value: number, offset = 0) {
    return write(this, value, offset, 1, true, 0, 0xff);
  },
  writeInt8(this: Bytes, value: number, offset = 0) {
    return write(this, value, offset, 1, true, -0x80, 0x7f);
  },
  readUInt16LE(this: Bytes, offset = 0) {
    return read16(this, offset, true);
  },
  readInt16LE(this: Bytes, offset = 0) {
    return (read16(this, offset, true) << 16) >> 16;
  },
  readUInt32LE(this: Bytes, offset = 0) {
    return read32(this, offset, true) >>> 0;
  },
  readInt32LE(this: Bytes, offset = 0) {
    return read32(this, offset, true);
  },
  readUIntLE(this: Bytes, offset: number, byteLength: number) {
    return readSized(this, offset, byteLength, true, false);
  },
  writeUIntLE(this: Bytes, value: number, offset: number, byteLength: number) {
    return writeSized(this, value, offset, byteLength, true, false);
  },
  readBigUInt64LE(this: Bytes, offset = 0) {
    return load(this, offset, 8).getBigUint64(0, true);
  },
  writeBigUInt64LE(this: Bytes, value: bigint, offset = 0) {
    return writeBig(this, value, offset, true, false);
  },
  readIntLE(this: Bytes, offset: number, byteLength: number) {
    return readSized(this, offset, byteLength, true, true);
  },
  writeIntLE(this: Bytes, value: number, offset: number, byteLength: number) {
    return writeSized(this, value, offset, byteLength, true, true);
  },
  readBigInt64LE(this: Bytes, offset = 0) {
    return load(this, offset, 8).getBigInt64(0, true);
  },
  writeBigInt64LE(this: Bytes, value: bigint, offset = 0) {
    return writeBig(this, value, offset, true, true);
  },
  readFloatLE(this: Bytes, offset = 0) {
    return load(this, offset, 4).getFloat32(0, true);
  },
  writeFloatLE(this: Bytes, value: number, offset = 0) {
    return writeFloat(this, value, offset, 4, true);
  },
  readDoubleLE(this: Bytes, offset = 0) {
    return load(this, offset, 8).getFloat64(0, true);
  },
  writeDoubleLE(this: Bytes, value: number, offset = 0) {
    return writeFloat(this, value, offset, 8, true);
  },
  writeUInt16LE(this: Bytes, value: number, offset = 0) {
    return write(this, value, offset, 2, true, 0, 0xffff);
  },
  writeInt16LE(this: Bytes, value: number, offset = 0) {
    return write(this, value, offset, 2, true, -0x8000, 0x7fff);
  },
  writeUInt32LE(this: Bytes, value: number, offset = 0) {
    return write(this, value, offset, 4, true, 0, 0xffffffff);
  },
  writeInt32LE(this: Bytes, value: number, offset = 0) {
    return write(this, value, offset, 4, true, -0x80000000, 0x7fffffff);
  },
  readUInt16BE(this: Bytes, offset = 0) {
    return read16(this, offset, false);
  },
  readInt16BE(this: Bytes, offset = 0) {
    return (read16(this, offset, false) << 16) >> 16;
  },
  readUInt32BE(this: Bytes, offset = 0) {
    return read32(this, offset, false) >>> 0;
  },
  readInt32BE(this: Bytes, offset = 0) {
    return read32(this, offset, false);
  },
  readUIntBE(this: Bytes, offset: number, byteLength: number) {
    return readSized(this, offset, byteLength, false, false);
  },
  writeUIntBE(this: Bytes, value: number, offset: number, byteLength: number) {
    return writeSized(this, value, offset, byteLength, false, false);
  },
  readBigUInt64BE(this: Bytes, offset = 0) {
    return load(this, offset, 8).getBigUint64(0, false);
  },
  writeBigUInt64BE(this: Bytes, value: bigint, offset = 0) {
    return writeBig(this, value, offset, false, false);
  },
  readIntBE(this: Bytes, offset: number, byteLength: number) {
    return readSized(this, offset, byteLength, false, true);
  },
  writeIntBE(this: Bytes, value: number, offset: number, byteLength: number) {
    return writeSized(this, value, offset, byteLength, false, true);
  },
  readBigInt64BE(this: Bytes, offset = 0) {
    return load(this, offset, 8).getBigInt64(0, false);
  },
  writeBigInt64BE(this: Bytes, value: bigint, offset = 0) {
    return writeBig(this, value, offset, false, true);
  },
  readFloatBE(this: Bytes, offset = 0) {
    return load(this, offset, 4).getFloat32(0, false);
  },
  writeFloatBE(this: Bytes, value: number, offset = 0) {
    return writeFloat(this, value, offset, 4, false);
  },
  readDoubleBE(this: Bytes, offset = 0) {
    return load(this, offset, 8).getFloat64(0, false);
  },
  writeDoubleBE(this: Bytes, value: number, offset = 0) {
    return writeFloat(this, value, offset, 8, false);
  },
  writeUInt16BE(this: Bytes, value: number, offset = 0) {
    return write(this, value, offset, 2, false, 0, 0xffff);
  },
  writeInt16BE(this: Bytes, value: number, offset = 0) {
    return write(this, value, offset, 2, false, -0x8000, 0x7fff);
  },
  writeUInt32BE(this: Bytes, value: number, offset = 0) {
    return write(this, value, offset, 4, false, 0, 0xffffffff);
  },
  writeInt32BE(this: Bytes, value: number, offset = 0) {
    return write(this, value, offset, 4, false, -0x80000000, 0x7fffffff);
  },
};
