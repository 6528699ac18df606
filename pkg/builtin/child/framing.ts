// Node's two ways to put messages on a channel. Either end may be Node itself.

import { deserializeMessage, serializeMessage } from "natives";
import { Buffer } from "../buffer/buffer.ts";

export interface Framing {
  encode(message: unknown): string | Buffer;
  /** Gives the messages that this chunk completes. */
  decode(chunk: Buffer): unknown[];
}

/** A line of JSON for each message. */
function json(): Framing {
  let partial: Buffer[] = [];
  return {
    encode: (message) => `${JSON.stringify(message)}\n`,
    decode(chunk) {
      const end = chunk.lastIndexOf(10);
      partial.push(chunk.subarray(0, end < 0 ? chunk.length : end) as Buffer);
      if (end < 0) return [];
      const lines = Buffer.concat(partial).toString().split("\n");
      partial = [chunk.subarray(end + 1) as Buffer];
      return lines.map((line) => JSON.parse(line));
    },
  };
}

/** A view's index here is its kind on the wire. */
const viewKinds = [
  ...[Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array],
  ...[Float32Array, Float64Array, DataView, Buffer, BigInt64Array, BigUint64Array, globalThis.Float16Array],
] as unknown as ((new (memory: ArrayBuffer) => object) | undefined)[];

function kindOf(view: object): number {
  return viewKinds.findLastIndex((Kind) => Kind !== undefined && view instanceof Kind);
}

function makeView(kind: number, bytes: Uint8Array): object {
  const Kind = viewKinds[kind];
  if (!Kind) throw new TypeError(`A message holds a typed array of unknown kind ${kind}`);
  return new Kind(bytes.slice().buffer);
}

/** A 32-bit length, and then a structured clone. */
function advanced(): Framing {
  let chunks: Buffer[] = [];
  let held = 0;
  let needed = 4;
  return {
    encode(message) {
      const body = serializeMessage(message, kindOf, Buffer.allocUnsafe);
      const length = Buffer.alloc(4);
      length.writeUInt32BE(body.length);
      return Buffer.concat([length, body]);
    },
    decode(chunk) {
      chunks.push(chunk);
      held += chunk.length;
      if (held < needed) return [];
      const messages: unknown[] = [];
      let rest = Buffer.concat(chunks);
      for (;;) {
        needed = rest.length < 4 ? 4 : 4 + rest.readUInt32BE(0);
        if (rest.length < needed) break;
        messages.push(deserializeMessage(rest.subarray(4, needed), makeView));
        rest = rest.subarray(needed) as Buffer;
      }
      [chunks, held] = [[rest], rest.length];
      return messages;
    },
  };
}

export function framingFor(serialization: string | undefined): Framing {
  return serialization === "advanced" ? advanced() : json();
}
