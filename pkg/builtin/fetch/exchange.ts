// One request on the wire, and its response.

import { close, endBody, type Head, head, open, read, writeBody } from "ops:fetch";
import { ref, unref } from "../core/core.ts";
import type { Signal } from "../errors/errors.ts";
import type { URL } from "../url/url.ts";
import { isWhole, type Source, type Whole } from "./body.ts";

/** A body is read this many bytes ahead, so that a small one frees its connection even if the guest ignores it. */
const readAhead = 64 * 1024;

export function networkError(cause: unknown, message = "fetch failed"): unknown {
  if ((cause as Error | undefined)?.name === "PermissionDenied") return cause;
  return new TypeError(message, { cause: typeof cause === "string" ? new Error(cause) : cause });
}

export class Exchange implements Source {
  readonly #handle: number;
  readonly #signal: Signal | undefined;
  readonly #onAbort = () => this.cancel(this.#signal?.reason);
  #upload: Source | undefined;

  readonly #chunks: Uint8Array[] = [];
  #buffered = 0;
  /** The op that is reading, and the promise that it has been dealt with. */
  #reading: [op: Promise<unknown>, handled: Promise<void>] | undefined;
  #ended = false;
  #failure: { error: unknown } | undefined;

  /** Throws PermissionDenied unless the host is granted. */
  constructor(method: string, url: URL, headers: string[], body: Whole | Source | null, signal: Signal | undefined) {
    const streamed = body !== null && !isWhole(body);
    this.#handle = open(method, url.href, headers, streamed ? null : body, streamed);
    this.#signal = signal;
    signal?.addEventListener("abort", this.#onAbort);
    if (streamed) void this.#send(body);
  }

  async #send(source: Source): Promise<void> {
    this.#upload = source;
    try {
      for (let chunk = await source.read(); chunk; chunk = await source.read()) {
        if (!(await writeBody(this.#handle, chunk))) return source.cancel(undefined);
      }
      this.#upload = undefined;
      endBody(this.#handle);
    } catch (cause) {
      this.cancel(networkError(cause));
    }
  }

  async head(): Promise<Head> {
    try {
      const received = await head(this.#handle);
      if (!this.#failure) return received;
    } catch (cause) {
      this.cancel(networkError(cause));
    }
    throw this.#failure?.error;
  }

  /** Reads more unless enough is waiting. That alone does not keep the program alive. */
  fill(): void {
    if (this.#reading || this.#ended || this.#buffered >= readAhead) return;
    const op = read(this.#handle);
    unref(op);
    const handled = op.then(
      ({ data, last }) => {
        this.#reading = undefined;
        if (data?.length) this.#chunks.push(data);
        this.#buffered += data?.length ?? 0;
        if (last) this.#end(undefined);
        else this.fill();
      },
      (cause) => this.cancel(networkError(cause, "terminated")),
    );
    this.#reading = [op, handled];
  }

  async read(): Promise<Uint8Array | null> {
    for (;;) {
      if (this.#signal?.aborted) throw this.#signal.reason;
      const chunk = this.#chunks.shift();
      this.#buffered -= chunk?.length ?? 0;
      this.fill();
      if (chunk) return chunk;
      if (this.#failure) throw this.#failure.error;
      if (this.#ended || !this.#reading) return null;
      ref(this.#reading[0]);
      await this.#reading[1];
    }
  }

  cancel(error: unknown): void {
    this.#failure ??= { error };
    this.#end(error);
  }

  #end(reason: unknown): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#signal?.removeEventListener("abort", this.#onAbort);
    this.#upload?.cancel(reason);
    close(this.#handle);
  }
}
