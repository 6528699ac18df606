import { bytesOf, defineInterface, isBufferSource, joinBytes, needArguments, toUSVString } from "../dom/interface.ts";
import { decodeUtf8, encodeUtf8 } from "../encoding/utf8.ts";
import { invalidArgType } from "../errors/errors.ts";
import type { ReadableStream } from "../streams/streams.ts";

export interface BlobOptions {
  type?: string;
  endings?: "transparent" | "native";
}

/** An own property, so that deep comparisons see the bytes. They are never changed, so blobs share them. */
const contents = Symbol("contents");
/** Own properties too. `lastModified` is not one: it defaults to the clock, which would make comparisons flaky. */
const ownType = Symbol("type");
const ownName = Symbol("name");

function normalType(type: unknown): string {
  const text = `${type}`;
  return /[^ -~]/.test(text) ? "" : text.toLowerCase();
}

function bytesOfPart(part: unknown, options: BlobOptions | null): Uint8Array {
  if (part instanceof Blob) return part[contents];
  if (isBufferSource(part)) return bytesOf(part, "part");
  return encodeUtf8(options?.endings === "native" ? `${part}`.replace(/\r\n?/g, "\n") : `${part}`);
}

export class Blob {
  declare [contents]: Uint8Array;
  declare [ownType]: string;

  constructor(parts: Iterable<unknown> = [], options: BlobOptions | null = null) {
    if (Object(parts) !== parts || !parts[Symbol.iterator]) throw invalidArgType("sources", "Array", parts);
    if (options !== null && Object(options) !== options) throw invalidArgType("options", "object", options);
    this[contents] = joinBytes(Array.from(parts, (part) => bytesOfPart(part, options)));
    this[ownType] = options?.type === undefined ? "" : normalType(options.type);
  }

  get size(): number {
    return this[contents].length;
  }

  get type(): string {
    return this[ownType];
  }

  slice(start = 0, end: number = this.size, type = ""): Blob {
    return blobOver(this[contents].subarray(start, end), type);
  }

  async text(): Promise<string> {
    return decodeUtf8(this[contents]);
  }

  async bytes(): Promise<Uint8Array> {
    return new Uint8Array(this[contents]);
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return new Uint8Array(this[contents]).buffer;
  }

  stream(): ReadableStream<Uint8Array> {
    const { streamOfBytes } = require("../streams/sources.ts") as typeof import("../streams/sources.ts");
    return streamOfBytes(this[contents]);
  }
}

export class File extends Blob {
  declare [ownName]: string;
  readonly #lastModified: number;

  constructor(...args: [parts: Iterable<unknown>, name: string, options?: BlobOptions & { lastModified?: number }]) {
    needArguments(args.length, "fileBits", "fileName");
    const [parts, name, options] = args;
    super(parts, options);
    this[ownName] = toUSVString(name);
    this.#lastModified = options?.lastModified === undefined ? Date.now() : Number(options.lastModified) || 0;
  }

  get name(): string {
    return this[ownName];
  }

  get lastModified(): number {
    return this.#lastModified;
  }
}

/** A blob's own bytes, which the caller must not change. */
export function contentsOf(blob: Blob): Uint8Array {
  return blob[contents];
}

/** A blob of bytes that nobody will change, without a copy. */
export function blobOver(bytes: Uint8Array, type: string): Blob {
  const blob = new Blob([], { type });
  blob[contents] = bytes;
  return blob;
}

defineInterface(Blob, "Blob", ["size", "type"]);
defineInterface(File, "File", ["size", "type", "name", "lastModified"]);
