// The content of a request or response. It becomes a ReadableStream only if a guest asks for one.

import { bytesOf, isBufferSource, joinBytes, toUSVString } from "../dom/interface.ts";
import { encodeUtf8 } from "../encoding/utf8.ts";
import type { ReadableStream } from "../streams/streams.ts";
import { URLSearchParams } from "../url/url.ts";

/** Chunks that are still arriving. */
export interface Source {
  /** Gives null at the end. One call at a time. */
  read(): Promise<Uint8Array | null>;
  cancel(reason: unknown): void;
}

/** Content that is all there, and so can be sent twice. Nobody changes the bytes. */
export type Whole = string | Uint8Array;

type Stream = ReadableStream<Uint8Array>;

const streams = () => require("../streams/streams.ts") as typeof import("../streams/streams.ts");
const sources = () => require("../streams/sources.ts") as typeof import("../streams/sources.ts");

function sourceOf(stream: Stream): Source {
  const reader = stream.getReader();
  return {
    async read() {
      const { done, value } = await reader.read();
      if (done) return null;
      if (!(value instanceof Uint8Array)) throw new TypeError("Received non-Uint8Array chunk");
      return value;
    },
    cancel: (reason) => void reader.cancel(reason).catch(() => {}), // the request has its own error
  };
}

/** The result is a buffer of its own, unless the caller `mayShare` it with the source. */
export async function readAll(source: Source, mayShare: boolean): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  for (let chunk = await source.read(); chunk; chunk = await source.read()) chunks.push(chunk);
  return mayShare && chunks.length === 1 ? chunks[0] : joinBytes(chunks);
}

export function isWhole(content: Whole | Source): content is Whole {
  return typeof content === "string" || content instanceof Uint8Array;
}

export class Body {
  /** Undefined if the stream alone has it. */
  #content: Whole | Source | undefined;
  #stream: Stream | undefined;
  #taken = false;

  constructor(content: Whole | Source | undefined, stream?: Stream) {
    this.#content = content;
    this.#stream = stream;
  }

  get isStreamed(): boolean {
    return this.#content === undefined || !isWhole(this.#content);
  }

  get used(): boolean {
    return this.#taken || (this.#stream !== undefined && streams().isDisturbed(this.#stream));
  }

  get unusable(): boolean {
    return this.used || this.#stream?.locked === true;
  }

  get stream(): Stream {
    if (this.#stream) return this.#stream;
    const content = this.#taken ? "" : (this.#content as Whole | Source);
    if (isWhole(content)) {
      this.#stream = sources().streamOfBytes(typeof content === "string" ? encodeUtf8(content) : content);
    } else {
      this.#content = undefined;
      this.#stream = sources().byteStream(
        () => content.read(),
        (reason) => content.cancel(reason),
      );
    }
    if (this.#taken) void this.#stream.getReader().read();
    return this.#stream;
  }

  /** Hands the content over, and leaves this body used. */
  take(): Whole | Source {
    if (this.unusable) throw new TypeError("Body is unusable: Body has already been read");
    const content = this.#content;
    const source = this.#stream && sourceOf(this.#stream);
    this.#taken = true;
    this.#content = undefined;
    return content ?? (source as Source);
  }

  /** A new body with the content, which leaves this one used. */
  move(): Body {
    if (this.#content !== undefined) return new Body(this.take());
    // A byte stream would detach the guest's chunks.
    const source = this.take() as Source;
    const { ReadableStream } = streams();
    const stream = new ReadableStream<Uint8Array>(
      {
        async pull(controller) {
          const chunk = await source.read();
          if (chunk) controller.enqueue(chunk);
          else controller.close();
        },
        cancel: (reason) => source.cancel(reason),
      },
      { highWaterMark: 0 },
    );
    return new Body(undefined, stream);
  }

  clone(): Body {
    if (this.unusable) throw new TypeError("Body has already been consumed.");
    if (!this.isStreamed) return new Body(this.#content);
    const [kept, given] = this.stream.tee();
    this.#stream = kept;
    return new Body(undefined, given);
  }
}

async function* asBytes(chunks: AsyncIterable<unknown>): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) yield typeof chunk === "string" ? encodeUtf8(chunk) : bytesOf(chunk, "chunk");
}

function extractObject(init: object): [Body, string] | undefined {
  if (isBufferSource(init)) return [new Body(new Uint8Array(bytesOf(init, "body"))), ""];
  if (init instanceof URLSearchParams) return [new Body(`${init}`), "application/x-www-form-urlencoded;charset=UTF-8"];
  if (Symbol.asyncIterator in init) {
    const { ReadableStream } = streams();
    const stream = init instanceof ReadableStream ? init : ReadableStream.from(asBytes(init as AsyncIterable<unknown>));
    const body = new Body(undefined, stream);
    if (body.unusable) throw new TypeError("Response body object should not be disturbed or locked");
    return [body, ""];
  }
  const { Blob, contentsOf } = require("../blob/blob.ts") as typeof import("../blob/blob.ts");
  if (init instanceof Blob) return [new Body(contentsOf(init)), init.type];
  const { FormData } = require("./form-data.ts") as typeof import("./form-data.ts");
  if (!(init instanceof FormData)) return undefined;
  const [bytes, type] = (require("./form-body.ts") as typeof import("./form-body.ts")).encodeMultipart(init);
  return [new Body(bytes), type];
}

/** The body that a guest's value stands for. Its type goes into `fields` unless they have one. */
export function extractBody(init: unknown, fields: Map<string, string>): Body {
  const special = typeof init === "object" && init !== null ? extractObject(init) : undefined;
  const [body, type] = special ?? [new Body(toUSVString(init)), "text/plain;charset=UTF-8"];
  if (type && !fields.has("content-type")) fields.set("content-type", type);
  return body;
}
