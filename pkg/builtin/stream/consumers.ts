import { Buffer } from "../buffer/buffer.ts";

type Source = AsyncIterable<string | Uint8Array>;

async function buffer(stream: Source): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of stream) chunks.push(chunk instanceof Uint8Array ? chunk : Buffer.from(chunk));
  return Buffer.concat(chunks);
}

const bytes = async (stream: Source) => new Uint8Array(await buffer(stream));
const text = async (stream: Source) => (await buffer(stream)).toString().replace(/^\ufeff/, "");

export default {
  buffer,
  bytes,
  text,
  json: async (stream: Source): Promise<unknown> => JSON.parse(await text(stream)),
  arrayBuffer: async (stream: Source) => (await bytes(stream)).buffer,
  blob: async (stream: Source) =>
    new (require("../blob/blob.ts") as typeof import("../blob/blob.ts")).Blob([await buffer(stream)]),
};
