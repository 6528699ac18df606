import { validUtf8 } from "ops:buffer";
import { invalidArgType, nodeError, validateNumber } from "../errors/errors.ts";
import { withLazy } from "../errors/lazy.ts";
import { asBuffer, Buffer, findCodec, limits } from "./buffer.ts";

const MAX_LENGTH = Number.MAX_SAFE_INTEGER;
const MAX_STRING_LENGTH = 2 ** 29 - 24;

function bytesOf(input: unknown): Buffer {
  if (ArrayBuffer.isView(input)) return asBuffer(input);
  if (input instanceof ArrayBuffer || input instanceof SharedArrayBuffer) return Buffer.from(input);
  throw invalidArgType("input", ["ArrayBuffer", "Buffer", "TypedArray"], input);
}

function transcode(source: Uint8Array, fromEncoding: string, toEncoding: string): Buffer {
  if (!(source instanceof Uint8Array)) throw invalidArgType("source", ["Buffer", "Uint8Array"], source);
  const [from, to] = [fromEncoding, toEncoding].map((encoding) => {
    const name = findCodec(encoding)?.name;
    if (name && name !== "hex" && !name.startsWith("base64")) return name;
    throw nodeError(Error, "U_ILLEGAL_ARGUMENT_ERROR", "Unable to transcode Buffer [U_ILLEGAL_ARGUMENT_ERROR]");
  });
  const text = asBuffer(source).toString(from);
  const outside = to === "ascii" ? /[\x80-\u{10ffff}]/gu : /[\u0100-\u{10ffff}]/gu;
  return Buffer.from(to.startsWith("utf") ? text : text.replace(outside, "?"), to);
}

const base64 = () => require("../encoding/base64.ts") as typeof import("../encoding/base64.ts");
const blobs = () => require("../blob/blob.ts") as typeof import("../blob/blob.ts");

export default withLazy(
  {
    Buffer,
    /** Gone from Node, but packages under jsonwebtoken read its prototype as they load. */
    SlowBuffer: Buffer,
    transcode,
    isUtf8: (input: unknown) => validUtf8(bytesOf(input)),
    isAscii: (input: unknown) => !/[\x80-\xff]/.test(bytesOf(input).toString("latin1")),
    kMaxLength: MAX_LENGTH,
    kStringMaxLength: MAX_STRING_LENGTH,
    constants: Object.freeze({ MAX_LENGTH, MAX_STRING_LENGTH }),
    get INSPECT_MAX_BYTES() {
      return limits.inspectMaxBytes;
    },
    set INSPECT_MAX_BYTES(count: number) {
      validateNumber(count, "INSPECT_MAX_BYTES", 0);
      limits.inspectMaxBytes = count;
    },
    resolveObjectURL: (url: string) =>
      (require("../blob/object-urls.ts") as typeof import("../blob/object-urls.ts")).resolveObjectURL(url),
  },
  { atob: () => base64().atob, btoa: () => base64().btoa, Blob: () => blobs().Blob, File: () => blobs().File },
);
