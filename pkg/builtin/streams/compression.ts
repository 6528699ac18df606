import { close, open, step } from "ops:zlib";
import type { Transformer, TransformStreamDefaultController } from "web-streams-polyfill";
import { type BufferSource, bytesOf, defineInterface } from "../dom/interface.ts";
import { invalidArgValue, nodeError } from "../errors/errors.ts";
import { GenericTransform } from "./generic-transform.ts";

/** Values of Go's zlib.Flush. */
const noFlush = 0;
const finish = 2;

function codec(name: string, decode: boolean): Transformer<BufferSource, Uint8Array> {
  if (!["gzip", "deflate", "deflate-raw", "brotli"].includes(`${name}`)) throw invalidArgValue("format", name);
  const handle = open({ format: `${name}`.replace("deflate-", ""), decode });

  async function feed(
    chunk: unknown,
    flush: number,
    sink: TransformStreamDefaultController<Uint8Array>,
  ): Promise<void> {
    try {
      for (let input = bytesOf(chunk, "chunk"); ; input = new Uint8Array(0)) {
        const output = await step(handle, input, flush).catch((cause: Error & { code?: string }) => {
          throw Object.assign(new TypeError(cause.message, { cause }), { code: cause.code });
        });
        if (output.data?.length) sink.enqueue(output.data);
        if (output.unused > 0) {
          const message = "Trailing junk found after the end of the compressed stream";
          throw nodeError(TypeError, "ERR_TRAILING_JUNK_AFTER_STREAM_END", message);
        }
        if (!output.more) break;
      }
    } catch (error) {
      close(handle);
      throw error;
    }
    if (flush === finish) close(handle);
  }

  return {
    transform: (chunk, controller) => feed(chunk, noFlush, controller),
    flush: (controller) => feed(new Uint8Array(0), finish, controller),
    cancel: () => close(handle),
  };
}

export class CompressionStream extends GenericTransform<BufferSource, Uint8Array> {
  constructor(format: string) {
    super(codec(format, false));
  }
}

export class DecompressionStream extends GenericTransform<BufferSource, Uint8Array> {
  constructor(format: string) {
    super(codec(format, true));
  }
}

defineInterface(CompressionStream, "CompressionStream");
defineInterface(DecompressionStream, "DecompressionStream");
