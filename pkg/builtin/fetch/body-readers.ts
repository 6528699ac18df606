// The members that Request and Response share.

import type { Blob } from "../blob/blob.ts";
import { decodeUtf8, encodeUtf8 } from "../encoding/utf8.ts";
import type { ReadableStream } from "../streams/streams.ts";
import { type Body, isWhole, readAll, type Whole } from "./body.ts";
import type { FormData } from "./form-data.ts";
import type { Headers } from "./headers.ts";

export interface BodyReaders {
  readonly body: ReadableStream<Uint8Array> | null;
  readonly bodyUsed: boolean;
  arrayBuffer(): Promise<ArrayBuffer>;
  blob(): Promise<Blob>;
  bytes(): Promise<Uint8Array>;
  formData(): Promise<FormData>;
  json(): Promise<unknown>;
  text(): Promise<string>;
}

function asText(whole: Whole): string {
  return typeof whole !== "string" ? decodeUtf8(whole) : whole.charCodeAt(0) === 0xfeff ? whole.slice(1) : whole;
}

export function defineBodyReaders<T extends { headers: Headers }>(
  prototype: T,
  bodyOf: (owner: T) => Body | null,
): void {
  function whole(owner: unknown): Whole | Promise<Whole> {
    const content = bodyOf(owner as T)?.take() ?? "";
    return isWhole(content) ? content : readAll(content, true);
  }
  function ownBytes(owner: unknown): Uint8Array | Promise<Uint8Array> {
    const content = bodyOf(owner as T)?.take() ?? "";
    if (!isWhole(content)) return readAll(content, false);
    return typeof content === "string" ? encodeUtf8(content) : new Uint8Array(content);
  }
  const typeOf = (owner: unknown) => (owner as T).headers.get("content-type") ?? "";

  const readers: BodyReaders = {
    get body() {
      return bodyOf(this as unknown as T)?.stream ?? null;
    },
    get bodyUsed() {
      return bodyOf(this as unknown as T)?.used ?? false;
    },
    async text() {
      return asText(await whole(this));
    },
    async json() {
      return JSON.parse(asText(await whole(this)));
    },
    async bytes() {
      return await ownBytes(this);
    },
    async arrayBuffer() {
      return (await ownBytes(this)).buffer as ArrayBuffer;
    },
    async blob() {
      const { Blob } = require("../blob/blob.ts") as typeof import("../blob/blob.ts");
      const { parseMimeType, serializeMimeType } = require("./mime.ts") as typeof import("./mime.ts");
      const type = parseMimeType(typeOf(this));
      return new Blob([await whole(this)], { type: type && serializeMimeType(type) });
    },
    async formData() {
      const { decodeFormData } = require("./form-body.ts") as typeof import("./form-body.ts");
      return decodeFormData(await ownBytes(this), typeOf(this));
    },
  };
  Object.defineProperties(prototype, Object.getOwnPropertyDescriptors(readers));
}
