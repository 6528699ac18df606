import * as ops from "ops:crypto";
import type { Buffer } from "../buffer/buffer.ts";
import { invalidArgValue, nodeError, validateString } from "../errors/errors.ts";
import type { TransformCallback, TransformOptions } from "../stream/node-stream.ts";
import { buffers, copyOf, type Input, toInput, toOutput } from "./bytes.ts";
import { LazyTransform } from "./lazy-transform.ts";

const names = new Map<string, string | undefined>([["sha256", "sha256"]]);

/** The name that ops know, from any of OpenSSL's spellings, such as "RSA-SHA256" and "sha-256". */
function findHash(given: string): string | undefined {
  if (!names.has(given)) {
    const name = given
      .toLowerCase()
      .replace(/^rsa-|^ecdsa-with-|^id-rsassa-pkcs1-v1_5-with-|withrsa(encryption)?$/g, "");
    const plain = name.replace(/^sha2?-/, "sha").replace("/", "-");
    names.set(given, ops.hashNames().includes(plain) ? plain : undefined);
  }
  return names.get(given);
}

export function hashNamed(given: unknown, argument: string): string {
  validateString(given, argument);
  const name = findHash(given);
  if (name) return name;
  throw nodeError(TypeError, "ERR_CRYPTO_INVALID_DIGEST", `Invalid digest: ${given}`);
}

export function secretOf(key: unknown, name: string, encoding?: unknown): Input {
  if (typeof key !== "object" || key === null || ArrayBuffer.isView(key) || key instanceof ArrayBuffer) {
    return toInput(key, name, encoding);
  }
  return (require("./key-object.ts") as typeof import("./key-object.ts")).secretBytes(key, name);
}

function digestAs(name: string, key: Input | null, data: Input, encoding: unknown): Buffer | string {
  if (encoding === "hex" || encoding === "base64" || encoding === "base64url")
    return ops.digestText(name, key, data, encoding);
  // Through text: V8 keeps a Buffer this small on its heap, where an op's result needs an ArrayBuffer.
  const text = ops.digestText(name, key, data, "hex");
  const sum = buffers().Buffer.alloc(text.length / 2);
  const digit = (at: number) => (text.charCodeAt(at) & 15) + (text.charCodeAt(at) >> 6) * 9;
  for (let i = 0; i < sum.length; i++) sum[i] = digit(2 * i) * 16 + digit(2 * i + 1);
  return encoding ? toOutput(sum, encoding) : sum;
}

/** Up to this much input is held back, so that the usual short hash is a single op. */
const holdLimit = 4096;

/** A hash or HMAC in progress. */
export class Digest {
  #name: string;
  #key: Input | null;
  #held: Input = "";
  #handle = 0;

  constructor(name: string, key: Input | null = null) {
    this.#name = name;
    this.#key = key;
  }

  update(data: Input): void {
    const held = this.#held;
    if (typeof data !== "string") {
      if (held === "" && data.byteLength <= holdLimit) this.#held = copyOf(data);
      else this.#pass(data);
    } else if (held === "") {
      this.#held = data;
    } else if (typeof held === "string" && held.length < holdLimit && (data.charCodeAt(0) & 0xfc00) !== 0xdc00) {
      // The last condition keeps two halves of a surrogate pair from being joined.
      this.#held = held + data;
    } else {
      this.#pass("");
      this.#held = data;
    }
  }

  #pass(data: Input): void {
    this.#handle ||= ops.openHash(this.#name, this.#key);
    if (this.#held !== "") ops.updateHash(this.#handle, this.#held);
    if (data !== "") ops.updateHash(this.#handle, data);
    this.#held = "";
  }

  copy(): Digest {
    const twin = new Digest(this.#name, this.#key);
    twin.#held = this.#held;
    twin.#handle = this.#handle && ops.copyHash(this.#handle);
    return twin;
  }

  finish(encoding?: unknown): Buffer | string {
    if (this.#handle) return toOutput(ops.finishHash(this.#handle, this.#held), encoding);
    return digestAs(this.#name, this.#key, this.#held, encoding);
  }
}

function finalized(): Error {
  return nodeError(Error, "ERR_CRYPTO_HASH_FINALIZED", "Digest already called");
}

class Summing extends LazyTransform {
  #digest: Digest | undefined;
  /** A stream's last chunk, which digest() still gives. */
  #flushed: Buffer | undefined;

  constructor(digest: Digest, options?: TransformOptions) {
    super(options);
    this.#digest = digest;
  }

  static digestOf(summing: Summing): Digest {
    if (summing.#digest) return summing.#digest;
    throw finalized();
  }

  update(data: Input, encoding?: string): this {
    Summing.digestOf(this).update(toInput(data, "data", encoding));
    return this;
  }

  digest(encoding?: string): Buffer | string {
    if (this.#flushed) return toOutput(this.#flushed, encoding);
    const digest = Summing.digestOf(this);
    this.#digest = undefined;
    return digest.finish(encoding);
  }

  override _transform(chunk: Input, encoding: string, callback: TransformCallback): void {
    this.update(chunk, encoding);
    callback();
  }

  override _flush(callback: TransformCallback): void {
    this.#flushed = this.digest() as Buffer;
    callback(null, this.#flushed);
  }
}

export class Hash extends Summing {
  constructor(algorithm: string | Hash, options?: TransformOptions) {
    if (typeof algorithm !== "string" && !(algorithm instanceof Hash)) validateString(algorithm, "algorithm");
    const name = typeof algorithm === "string" && findHash(algorithm);
    if (name === undefined) throw new Error("Digest method not supported");
    super(name ? new Digest(name) : Summing.digestOf(algorithm as Hash).copy(), options);
  }

  copy(options?: TransformOptions): Hash {
    return new Hash(this, options);
  }
}

export class Hmac extends Summing {
  #done = false;

  constructor(algorithm: string, key: unknown, options?: TransformOptions) {
    const name = hashNamed(algorithm, "hmac");
    const secret = secretOf(key, "key", options?.encoding);
    super(new Digest(name, typeof secret === "string" ? secret : copyOf(secret)), options);
  }

  /** Unlike a Hash, it gives nothing the second time. */
  override digest(encoding?: string): Buffer | string {
    if (this.#done) return toOutput(null, encoding);
    this.#done = true;
    return super.digest(encoding);
  }
}

export function hash(algorithm: string, data: Input, output?: string | { outputEncoding?: string }): Buffer | string {
  validateString(algorithm, "algorithm");
  const name = findHash(algorithm);
  if (!name) throw nodeError(Error, "ERR_OSSL_EVP_UNSUPPORTED", `Digest method ${algorithm} is not supported`);
  const encoding = (typeof output === "object" ? output.outputEncoding : output) ?? "hex";
  if (encoding !== "hex" && encoding !== "buffer" && !buffers().findCodec(encoding)) {
    throw invalidArgValue("outputEncoding", encoding);
  }
  return digestAs(name, null, toInput(data, "data"), encoding);
}
