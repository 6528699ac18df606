// Streams of the platform's own bytes.

import { ReadableStream } from "./streams.ts";

/** A byte stream that calls `next` on demand. It takes over each chunk's buffer, and ends at null. */
export function byteStream(
  next: () => Uint8Array | null | Promise<Uint8Array | null>,
  cancel?: (reason: unknown) => void | Promise<void>,
): ReadableStream<Uint8Array> {
  let canceled = false;
  return new ReadableStream({
    type: "bytes",
    async pull(controller) {
      let chunk = await next();
      while (chunk?.length === 0) chunk = await next();
      if (canceled) return;
      if (chunk) return controller.enqueue(chunk as Uint8Array<ArrayBuffer>);
      controller.close();
      controller.byobRequest?.respond(0);
    },
    cancel(reason) {
      canceled = true;
      return cancel?.(reason);
    },
  });
}

/** A stream of a copy of `bytes`. */
export function streamOfBytes(bytes: Uint8Array): ReadableStream<Uint8Array> {
  const rest = [bytes];
  return byteStream(() => (rest.length ? new Uint8Array(rest.pop() as Uint8Array) : null));
}
