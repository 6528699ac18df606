import * as ops from "ops:crypto";
import type { Buffer } from "../buffer/buffer.ts";
import { StringDecoder } from "../buffer/string-decoder.ts";
import { nodeError, validateString } from "../errors/errors.ts";
import type { TransformCallback, TransformOptions } from "../stream/node-stream.ts";
import { copyOf, type Input, sizeOf, toBuffer, toInput } from "./bytes.ts";
import { secretOf } from "./hash.ts";
import { LazyTransform } from "./lazy-transform.ts";

type Options = TransformOptions & { authTagLength?: number };
type Args = [name: string, key: unknown, iv: Input | null, options?: Options];

export function getCiphers(): string[] {
  return [128, 192, 256].flatMap((bits) => [
    ...["cbc", "ctr", "ecb", "gcm"].map((mode) => `aes-${bits}-${mode}`),
    `aes${bits}`,
  ]);
}

function invalidState(operation: string): Error {
  return nodeError(Error, "ERR_CRYPTO_INVALID_STATE", `Invalid state for operation ${operation}`);
}

function invalidTagLength(length: number): Error {
  return nodeError(TypeError, "ERR_CRYPTO_INVALID_AUTH_TAG", `Invalid authentication tag length: ${length}`);
}

class Cipher extends LazyTransform {
  /** 0 once finished. */
  #handle: number;
  #decrypts: boolean;
  #authenticates: boolean;
  #tagLength: number;
  #padding = true;
  #aad: Buffer | undefined;
  #tag: Buffer | undefined;
  #decoder: StringDecoder | undefined;

  constructor(decrypts: boolean, ...[name, key, iv, options]: Args) {
    super(options);
    validateString(name, "cipher");
    if (!getCiphers().includes(name.toLowerCase())) {
      throw nodeError(
        Error,
        "ERR_CRYPTO_UNKNOWN_CIPHER",
        "Unknown cipher (avril has AES in CBC, CTR, ECB and GCM modes)",
      );
    }
    const [, bits, mode = "cbc"] = /(\d+)(?:-(\w+))?/.exec(name.toLowerCase()) as string[];
    const [secret, vector] = [secretOf(key, "key", options?.encoding), iv === null ? "" : toInput(iv, "iv")];
    if (mode === "gcm" ? sizeOf(vector) === 0 : sizeOf(vector) !== (mode === "ecb" ? 0 : 16)) {
      throw nodeError(TypeError, "ERR_CRYPTO_INVALID_IV", "Invalid initialization vector");
    }
    if (sizeOf(secret) * 8 !== Number(bits))
      throw nodeError(RangeError, "ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length");
    this.#decrypts = decrypts;
    this.#authenticates = mode === "gcm";
    this.#tagLength = options?.authTagLength ?? 16;
    if (![4, 8, 12, 13, 14, 15, 16].includes(this.#tagLength)) throw invalidTagLength(this.#tagLength);
    this.#handle = ops.openCipher(mode, secret, vector, decrypts);
  }

  #present(bytes: Uint8Array | null, encoding: string | undefined, last: boolean): Buffer | string {
    if (!encoding || encoding === "buffer") return toBuffer(bytes);
    this.#decoder ??= new StringDecoder(encoding);
    return this.#decoder[last ? "end" : "write"](toBuffer(bytes));
  }

  update(data: Input, inputEncoding?: string, outputEncoding?: string): Buffer | string {
    const input = toInput(data, "data", inputEncoding);
    if (!this.#handle) throw new Error("Trying to add data in unsupported state");
    return this.#present(ops.updateCipher(this.#handle, input, this.#padding), outputEncoding, false);
  }

  final(outputEncoding?: string): Buffer | string {
    const handle = this.#handle;
    if (!handle) throw nodeError(Error, "ERR_CRYPTO_INVALID_STATE", "Invalid state");
    this.#handle = 0;
    const { data, tag } = ops.finishCipher(handle, { padding: this.#padding, aad: this.#aad, tag: this.#tag });
    if (tag && !this.#decrypts) this.#tag = copyOf(tag.subarray(0, this.#tagLength));
    return this.#present(data, outputEncoding, true);
  }

  setAutoPadding(padding?: unknown): this {
    if (!this.#handle) throw invalidState("setAutoPadding");
    this.#padding = Boolean(padding);
    return this;
  }

  setAAD(data: Input, options?: { encoding?: string }): this {
    if (!this.#handle || !this.#authenticates) throw invalidState("setAAD");
    this.#aad = toBuffer(
      Uint8Array.from([...(this.#aad ?? []), ...copyOf(toInput(data, "buffer", options?.encoding))]),
    );
    return this;
  }

  getAuthTag(): Buffer {
    if (!this.#tag || this.#decrypts) throw invalidState("getAuthTag");
    return copyOf(this.#tag);
  }

  setAuthTag(data: Input, encoding?: string): this {
    if (!this.#handle || !this.#authenticates || !this.#decrypts || this.#tag) throw invalidState("setAuthTag");
    const tag = copyOf(toInput(data, "buffer", encoding));
    if (tag.length !== this.#tagLength) throw invalidTagLength(tag.length);
    this.#tag = tag;
    return this;
  }

  override _transform(chunk: Input, encoding: string, callback: TransformCallback): void {
    callback(null, this.update(chunk, encoding));
  }

  override _flush(callback: TransformCallback): void {
    try {
      this.push(this.final());
    } catch (error) {
      callback(error as Error);
      return;
    }
    callback();
  }
}

export class Cipheriv extends Cipher {
  constructor(...args: Args) {
    super(false, ...args);
  }
}

export class Decipheriv extends Cipher {
  constructor(...args: Args) {
    super(true, ...args);
  }
}

export function createCipheriv(...args: Args): Cipheriv {
  return new Cipheriv(...args);
}

export function createDecipheriv(...args: Args): Decipheriv {
  return new Decipheriv(...args);
}
