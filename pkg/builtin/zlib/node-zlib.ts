import * as ops from "ops:zlib";
import { asBuffer, Buffer } from "../buffer/buffer.ts";
import { whenDone } from "../core/core.ts";
import { type AnyFunction, invalidArgType, validateFunction, validateInteger } from "../errors/errors.ts";
import { callable } from "../events/callable.ts";
import { constants } from "./constants.ts";
import { type Kind, lastFlushOf, type Options, settingsOf } from "./settings.ts";
import { ZlibBase } from "./stream.ts";

type Input = string | ArrayBufferView | ArrayBuffer;

function checked(data: Input, name: string): Input {
  if (typeof data === "string" || ArrayBuffer.isView(data) || data instanceof ArrayBuffer) return data;
  throw invalidArgType(name, ["string", "Buffer", "TypedArray", "DataView", "ArrayBuffer"], data);
}

const codes: Record<string, string | number> = {};
for (const name of "OK STREAM_END NEED_DICT ERRNO STREAM_ERROR DATA_ERROR MEM_ERROR BUF_ERROR VERSION_ERROR".split(
  " ",
)) {
  const value = constants[`Z_${name}` as keyof typeof constants];
  Object.assign(codes, { [`Z_${name}`]: value, [value]: `Z_${name}` });
}

const zlib: Record<string, unknown> = {
  constants: Object.freeze(constants),
  codes: Object.freeze(codes),
  crc32(data: Input, value = 0): number {
    validateInteger(value, "value", 0, 2 ** 32 - 1);
    return ops.crc32(checked(data, "data"), value);
  },
};

// Deprecated places for the constants, which older packages still read.
for (const [name, value] of Object.entries(constants)) {
  if (name.startsWith("Z_")) Object.defineProperty(zlib, name, { value });
}

/** Adds a codec's class, its factory, and its two functions. */
function publish(name: string, kind: Kind): void {
  const Codec = class extends ZlibBase {
    constructor(options?: Options) {
      super(kind, options);
    }
  };
  Object.defineProperty(Codec, "name", { value: name });

  const argumentsOf = (data: Input, options: Options) =>
    [
      settingsOf(kind, options),
      checked(data, "buffer"),
      lastFlushOf(kind, options),
      options.maxOutputLength || 2 ** 32,
    ] as const;
  const present = ({ data, unused }: ops.Output, input: Input, options: Options): Buffer | object => {
    const buffer = asBuffer(data ?? new Uint8Array());
    if (!options.info) return buffer;
    const engine = new Codec(options).destroy();
    engine.bytesWritten = Buffer.byteLength(input) - unused;
    return { buffer, engine };
  };

  const verb = name[0].toLowerCase() + name.slice(1);
  zlib[name] = callable(Codec);
  zlib[`create${name}`] = (options?: Options) => new Codec(options);
  zlib[`${verb}Sync`] = (data: Input, options?: Options | null) =>
    present(ops.convertSync(...argumentsOf(data, options ?? {})), data, options ?? {});
  zlib[verb] = (data: Input, second: Options | AnyFunction | null, third?: AnyFunction): void => {
    const [options, callback] = typeof second === "function" ? [{}, second] : [second ?? {}, third];
    validateFunction(callback, "callback");
    whenDone(ops.convert(...argumentsOf(data, options)), (error, output) =>
      error ? callback(error) : callback(null, present(output, data, options)),
    );
  };
}

publish("Gzip", { format: "gzip", decode: false });
publish("Gunzip", { format: "gzip", decode: true });
publish("Deflate", { format: "deflate", decode: false });
publish("Inflate", { format: "deflate", decode: true });
publish("DeflateRaw", { format: "raw", decode: false });
publish("InflateRaw", { format: "raw", decode: true });
publish("Unzip", { format: "unzip", decode: true });
publish("BrotliCompress", { format: "brotli", decode: false });
publish("BrotliDecompress", { format: "brotli", decode: true });
publish("ZstdCompress", { format: "zstd", decode: false });
publish("ZstdDecompress", { format: "zstd", decode: true });

export default zlib;
