// Digests and HMAC. Every other algorithm rejects with NotSupportedError.

import { digest, equalInConstantTime, fillRandom } from "ops:crypto";
import { type Codec, findCodec } from "../buffer/codecs.ts";
import { DOMException } from "../dom/exception.ts";
import { type BufferSource, bytesOf, defineInterface, internal, refuseGuests } from "../dom/interface.ts";
import { decodeBase64 } from "../encoding/base64.ts";
import { invalidArgType, nodeError } from "../errors/errors.ts";

type Algorithm = string | { name: string };
type HmacParams = { name: string; hash: Algorithm; length?: number };
type HmacAlgorithm = { name: "HMAC"; length: number; hash: { name: string } };

export interface JsonWebKey {
  kty?: string;
  k?: string;
  alg?: string;
  use?: string;
  ext?: boolean;
  key_ops?: string[];
}

function unsupported(what: string): Error {
  const message = `${what} is not supported by avril, whose crypto.subtle has SHA-1, SHA-2 and HMAC`;
  return new DOMException(message, "NotSupportedError");
}

function nameOf(algorithm: Algorithm | undefined, member: string): string {
  const name = typeof algorithm === "object" ? algorithm?.name : algorithm;
  if (name === undefined) throw nodeError(TypeError, "ERR_MISSING_OPTION", `${member} is required`);
  return `${name}`;
}

function hashOf(algorithm: Algorithm, member: string): string {
  const name = nameOf(algorithm, member);
  if (!/^SHA-(?:1|256|384|512)$/i.test(name)) throw unsupported(`The hash "${name}"`);
  return name.toUpperCase();
}

function needHmac(algorithm: Algorithm): void {
  const name = nameOf(algorithm, "algorithm.name");
  if (name.toUpperCase() !== "HMAC") throw unsupported(`The algorithm "${name}"`);
}

function compute(hash: string, key: Uint8Array | null, data: BufferSource): Uint8Array {
  return digest(hash.replace("SHA-", "sha"), key, bytesOf(data, "data")) as Uint8Array;
}

interface Secret {
  bytes: Uint8Array;
  hash: string;
  extractable: boolean;
  usages: string[];
}

let secretOf: (key: CryptoKey) => Secret;

export class CryptoKey {
  readonly #secret: Secret;
  readonly #algorithm: HmacAlgorithm;
  readonly #usages: string[];

  static {
    secretOf = (key) => {
      if (!(#secret in Object(key))) throw invalidArgType("key", "CryptoKey", key);
      return key.#secret;
    };
  }

  constructor(key: unknown, secret: Secret, length: number) {
    refuseGuests(key);
    this.#secret = secret;
    this.#algorithm = { name: "HMAC", length, hash: { name: secret.hash } };
    this.#usages = [...secret.usages];
  }

  get type(): string {
    return "secret";
  }
  get extractable(): boolean {
    return this.#secret.extractable;
  }
  get algorithm(): HmacAlgorithm {
    return this.#algorithm;
  }
  get usages(): string[] {
    return this.#usages;
  }
}

/** What makes two keys the same, for deep comparison. */
export const identityOf = (key: CryptoKey): object => secretOf(key);

function makeKey(bytes: Uint8Array, length: number, hash: string, extractable: boolean, asked: string[]): CryptoKey {
  const usages = [...new Set(asked)];
  if (usages.some((usage) => usage !== "sign" && usage !== "verify")) {
    throw new DOMException("Unsupported key usage for an HMAC key", "SyntaxError");
  }
  if (usages.length === 0) throw new DOMException("Usages cannot be empty for a secret key", "SyntaxError");
  return new CryptoKey(internal, { bytes, hash, extractable: !!extractable, usages }, length);
}

function mac(usage: string, algorithm: Algorithm, key: CryptoKey, data: BufferSource): Uint8Array {
  needHmac(algorithm);
  const { bytes, hash, usages } = secretOf(key);
  if (!usages.includes(usage)) throw new DOMException(`Unable to use this key to ${usage}`, "InvalidAccessError");
  return compute(hash, bytes, data);
}

function jwkAlgorithm(hash: string): string {
  return hash.replace("SHA-", "HS");
}

function fromJwk(jwk: JsonWebKey, hash: string, extractable: boolean, usages: string[]): Uint8Array {
  const invalid = (member: string) => new DOMException(`Invalid JWK "${member}" Parameter`, "DataError");
  if (jwk.kty !== "oct") throw invalid("kty");
  if (jwk.alg !== undefined && jwk.alg !== jwkAlgorithm(hash)) throw invalid("alg");
  if (jwk.use !== undefined && jwk.use !== "sig") throw invalid("use");
  if (jwk.ext === false && extractable) throw invalid("ext");
  if (jwk.key_ops && !usages.every((usage) => jwk.key_ops?.includes(usage))) throw invalid("key_ops");
  const bytes = typeof jwk.k === "string" && decodeBase64(jwk.k.replaceAll("-", "+").replaceAll("_", "/"));
  if (!bytes) throw invalid("k");
  return bytes;
}

function isRaw(format: string): boolean {
  if (format !== "raw" && format !== "raw-secret" && format !== "jwk") throw unsupported(`The key format "${format}"`);
  return format !== "jwk";
}

export class SubtleCrypto {
  constructor(key: unknown = undefined) {
    refuseGuests(key);
  }

  async digest(algorithm: Algorithm, data: BufferSource): Promise<ArrayBufferLike> {
    return compute(hashOf(algorithm, "algorithm.name"), null, data).buffer;
  }

  async generateKey(algorithm: HmacParams, extractable: boolean, usages: string[]): Promise<CryptoKey> {
    needHmac(algorithm);
    const hash = hashOf(algorithm.hash, "algorithm.hash");
    const length = algorithm.length ?? (hash === "SHA-1" || hash === "SHA-256" ? 512 : 1024);
    if (!(length > 0)) throw new DOMException("Zero-length key is not supported", "OperationError");
    if (length % 8) throw unsupported("A key length that is no multiple of 8");
    const bytes = new Uint8Array(length / 8);
    fillRandom(bytes);
    return makeKey(bytes, length, hash, extractable, usages);
  }

  async importKey(
    format: string,
    data: BufferSource | JsonWebKey,
    algorithm: HmacParams,
    extractable: boolean,
    usages: string[],
  ): Promise<CryptoKey> {
    needHmac(algorithm);
    const hash = hashOf(algorithm.hash, "algorithm.hash");
    const bytes = isRaw(format)
      ? new Uint8Array(bytesOf(data, "keyData"))
      : fromJwk(data as JsonWebKey, hash, extractable, usages);
    if (bytes.length === 0) throw new DOMException("Zero-length key is not supported", "DataError");
    const length = algorithm.length ?? bytes.length * 8;
    if (Math.ceil(length / 8) !== bytes.length) throw new DOMException("Invalid key length", "DataError");
    return makeKey(bytes, length, hash, extractable, usages);
  }

  async exportKey(format: string, key: CryptoKey): Promise<ArrayBuffer | JsonWebKey> {
    const { bytes, hash, extractable, usages } = secretOf(key);
    if (!extractable) throw new DOMException("key is not extractable", "InvalidAccessError");
    if (isRaw(format)) return new Uint8Array(bytes).buffer;
    const k = (findCodec("base64url") as Codec).slice(bytes, 0, bytes.length);
    return { key_ops: [...usages], ext: true, alg: jwkAlgorithm(hash), kty: "oct", k };
  }

  async sign(algorithm: Algorithm, key: CryptoKey, data: BufferSource): Promise<ArrayBufferLike> {
    return mac("sign", algorithm, key, data).buffer;
  }

  async verify(algorithm: Algorithm, key: CryptoKey, signature: BufferSource, data: BufferSource): Promise<boolean> {
    return equalInConstantTime(mac("verify", algorithm, key, data), bytesOf(signature, "signature"));
  }
}

for (const method of ["encrypt", "decrypt", "deriveBits", "deriveKey", "wrapKey", "unwrapKey"]) {
  Object.assign(SubtleCrypto.prototype, { [method]: () => Promise.reject(unsupported(`${method}()`)) });
}
defineInterface(SubtleCrypto, "SubtleCrypto");
defineInterface(CryptoKey, "CryptoKey", ["type", "extractable", "algorithm", "usages"]);

export const subtle = new SubtleCrypto(internal);
