// Arguments into bytes, and results out of them.

import type { Buffer } from "../buffer/buffer.ts";
import { invalidArgType } from "../errors/errors.ts";

/** What ops take as bytes. A string stands for its UTF-8. */
export type Input = string | ArrayBufferView | ArrayBuffer;

let loaded: typeof import("../buffer/buffer.ts") | undefined;

/** Hashing text into hex needs no Buffer. */
export function buffers(): typeof import("../buffer/buffer.ts") {
  loaded ??= require("../buffer/buffer.ts") as typeof import("../buffer/buffer.ts");
  return loaded;
}

export function toInput(value: unknown, name: string, encoding?: unknown): Input {
  if (typeof value === "string") {
    return !encoding || encoding === "utf8" || !buffers().findCodec(encoding)
      ? value
      : buffers().Buffer.from(value, encoding);
  }
  if (ArrayBuffer.isView(value)) return value;
  if (value instanceof ArrayBuffer && name !== "data") return value;
  throw invalidArgType(
    name,
    ["string", ...(name === "data" ? [] : ["ArrayBuffer"]), "Buffer", "TypedArray", "DataView"],
    value,
  );
}

export function sizeOf(input: Input): number {
  return typeof input === "string" ? buffers().Buffer.byteLength(input) : input.byteLength;
}

/** A copy that the caller's later changes do not reach. */
export function copyOf(input: Input): Buffer {
  const { Buffer, asBuffer } = buffers();
  return Buffer.from(
    typeof input === "string" ? input : ArrayBuffer.isView(input) ? asBuffer(input) : new Uint8Array(input),
  );
}

export function toBuffer(bytes: Uint8Array | null): Buffer {
  return buffers().asBuffer(bytes ?? new Uint8Array());
}

export function toOutput(bytes: Uint8Array | null, encoding?: unknown): Buffer | string {
  const buffer = toBuffer(bytes);
  return encoding && buffers().findCodec(encoding) ? buffer.toString(encoding as string) : buffer;
}
