// One request that an undici dispatcher carries, over node:net and its checks.

import { notSupported, type Signal } from "../errors/errors.ts";
import type { URL } from "../url/url.ts";
import { isWhole, type Source, type Whole } from "./body.ts";
import { networkError } from "./exchange.ts";
import { forbidsBody } from "./response.ts";

interface Stream extends AsyncIterable<Uint8Array> {
  on(event: "error", listener: (error: Error) => void): unknown;
  pipe(to: Stream): unknown;
  destroy(error?: Error): unknown;
}

interface Answer {
  statusCode: number;
  statusText?: string;
  headers: Record<string, string | string[]>;
  body: Stream;
}

export interface Dispatcher {
  request?(options: object): Promise<Answer>;
}

async function* chunksOf(source: Source): AsyncGenerator<Uint8Array> {
  for (let chunk = await source.read(); chunk; chunk = await source.read()) yield chunk;
}

function decoded(body: Stream, coding: unknown): Stream {
  if (coding !== "gzip" && coding !== "deflate" && coding !== "br") return body;
  const zlib = (require("../zlib/node-zlib.ts") as { default: Record<string, () => Stream> }).default;
  const decoder = coding === "br" ? zlib.createBrotliDecompress() : zlib.createUnzip();
  body.on("error", (error) => decoder.destroy(error));
  body.pipe(decoder);
  return decoder;
}

/** Stands in for an Exchange. */
export class Dispatched implements Source {
  readonly #answer: Promise<Answer>;
  readonly #method: string;
  readonly #signal: Signal | undefined;
  #body: Stream | undefined;
  #chunks: AsyncIterator<Uint8Array> | undefined;

  constructor(
    dispatcher: Dispatcher,
    method: string,
    url: URL,
    fields: Map<string, string>,
    content: Whole | Source | null,
    signal: Signal | undefined,
  ) {
    if (!dispatcher.request) throw notSupported("A dispatcher that does not extend undici's Dispatcher");
    const body = content === null || isWhole(content) ? content : chunksOf(content);
    const headers = Object.fromEntries(fields);
    this.#method = method;
    this.#signal = signal;
    this.#answer = dispatcher.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method,
      headers,
      body,
      signal,
    });
  }

  #failure(cause: unknown, message?: string): unknown {
    return this.#signal?.aborted ? this.#signal.reason : networkError(cause, message);
  }

  async head(): Promise<{ status: number; statusText: string; headers: string[] }> {
    const {
      statusCode: status,
      statusText = "",
      headers,
      body,
    } = await this.#answer.catch((cause) => {
      throw this.#failure(cause);
    });
    const empty = this.#method === "HEAD" || forbidsBody(status);
    const content = empty ? body : decoded(body, headers["content-encoding"]);
    // An error is for the reader of the body, if there is one.
    content.on("error", () => {});
    this.#body = body;
    this.#chunks = content[Symbol.asyncIterator]();
    const list = Object.entries(headers).flatMap(([name, values]) => [values].flat().flatMap((value) => [name, value]));
    return { status, statusText, headers: list };
  }

  /** The dispatcher reads ahead by itself. */
  fill(): void {}

  async read(): Promise<Uint8Array | null> {
    try {
      const next = await this.#chunks?.next();
      return next?.done === false ? new Uint8Array(next.value) : null;
    } catch (cause) {
      throw this.#failure(cause, "terminated");
    }
  }

  cancel(): void {
    this.#body?.destroy();
  }
}
