// Signatures and RSA encryption.

import * as ops from "ops:crypto";
import type { Buffer } from "../buffer/buffer.ts";
import { nextTick } from "../core/core.ts";
import { type AnyFunction, invalidArgValue, nodeError, notSupported, validateFunction } from "../errors/errors.ts";
import type { Callback, TransformOptions } from "../stream/node-stream.ts";
import { type Input, toBuffer, toInput, toOutput } from "./bytes.ts";
import { constants } from "./constants.ts";
import { Digest, hashNamed } from "./hash.ts";
import { readKey } from "./key-object.ts";
import { LazyTransform } from "./lazy-transform.ts";

interface KeyOptions {
  padding?: number;
  saltLength?: number;
  dsaEncoding?: string;
  oaepHash?: string;
  oaepLabel?: Input;
}

function schemeOf(
  hash: string,
  { padding = constants.RSA_PKCS1_PADDING, saltLength, dsaEncoding = "der" }: KeyOptions,
): ops.SchemeIn {
  const pss = padding === constants.RSA_PKCS1_PSS_PADDING;
  if (!pss && padding !== constants.RSA_PKCS1_PADDING) throw notSupported(`Signing with the RSA padding ${padding}`);
  if (dsaEncoding !== "der" && dsaEncoding !== "ieee-p1363") throw invalidArgValue("options.dsaEncoding", dsaEncoding);
  return { hash, pss, saltLength: saltLength ?? constants.RSA_PSS_SALTLEN_AUTO, concatenated: dsaEncoding !== "der" };
}

function privateKeyOf(given: unknown): ops.Key {
  if (!given) throw nodeError(Error, "ERR_CRYPTO_SIGN_KEY_REQUIRED", "No key provided to sign");
  return readKey(given, "private");
}

function unsupportedOperation(): Error {
  return nodeError(Error, "ERR_CRYPTO_UNSUPPORTED_OPERATION", "Unsupported crypto operation");
}

class Signing extends LazyTransform {
  #hash: string;
  #digest: Digest | undefined;

  constructor(algorithm: string, options?: TransformOptions) {
    super(options);
    this.#hash = hashNamed(algorithm, "algorithm");
    this.#digest = new Digest(this.#hash);
  }

  #running(): Digest {
    if (this.#digest) return this.#digest;
    throw nodeError(Error, "ERR_CRYPTO_INVALID_STATE", "Not initialised");
  }

  update(data: Input, encoding?: string): this {
    this.#running().update(toInput(data, "data", encoding));
    return this;
  }

  override _write(chunk: Input, encoding: string, callback: Callback): void {
    this.update(chunk, encoding);
    callback();
  }

  _conclude(key: ops.Key, options: KeyOptions): [Input, ops.SchemeIn] {
    if (key.kind === "ed25519") throw unsupportedOperation();
    const sum = this.#running().finish();
    this.#digest = undefined;
    return [sum, schemeOf(this.#hash, options)];
  }
}

export class Sign extends Signing {
  sign(given: KeyOptions, encoding?: string): Buffer | string {
    const key = privateKeyOf(given);
    return toOutput(ops.sign(key.private ?? null, ...this._conclude(key, given)), encoding);
  }
}

export class Verify extends Signing {
  verify(given: KeyOptions, signature: Input, encoding?: string): boolean {
    const key = readKey(given, "public");
    const [sum, scheme] = this._conclude(key, given);
    return ops.verify(key.public, sum, toInput(signature, "signature", encoding), scheme);
  }
}

export function createSign(algorithm: string, options?: TransformOptions): Sign {
  return new Sign(algorithm, options);
}

export function createVerify(algorithm: string, options?: TransformOptions): Verify {
  return new Verify(algorithm, options);
}

/** Ed25519 signs the data itself; the others sign its digest. */
function messageOf(
  algorithm: string | null | undefined,
  data: Input,
  key: ops.Key,
  options: KeyOptions,
): [Input, ops.SchemeIn] {
  if (key.kind !== "ed25519") return new Signing(algorithm ?? "sha256").update(data)._conclude(key, options);
  if (algorithm != null) throw unsupportedOperation();
  return [toInput(data, "data"), schemeOf("", options)];
}

function deliver<T>(result: T, callback: AnyFunction | undefined): T | undefined {
  if (callback === undefined) return result;
  validateFunction(callback, "callback");
  nextTick(callback, null, result);
  return undefined;
}

export function sign(
  algorithm: string | null,
  data: Input,
  given: KeyOptions,
  callback?: AnyFunction,
): Buffer | undefined {
  const key = privateKeyOf(given);
  return deliver(toBuffer(ops.sign(key.private ?? null, ...messageOf(algorithm, data, key, given))), callback);
}

export function verify(
  algorithm: string | null,
  data: Input,
  given: KeyOptions,
  signature: Input,
  callback?: AnyFunction,
): boolean | undefined {
  const key = readKey(given, "public");
  const [message, scheme] = messageOf(algorithm, data, key, given);
  return deliver(ops.verify(key.public, message, toInput(signature, "signature"), scheme), callback);
}

function oaepOf({
  padding = constants.RSA_PKCS1_OAEP_PADDING,
  oaepHash = "sha1",
  oaepLabel = "",
}: KeyOptions): [string, Input] {
  if (padding !== constants.RSA_PKCS1_OAEP_PADDING) throw notSupported("RSA encryption with a padding other than OAEP");
  return [hashNamed(oaepHash, "key.oaepHash"), toInput(oaepLabel, "key.oaepLabel")];
}

export function publicEncrypt(given: KeyOptions, data: Input): Buffer {
  return toBuffer(ops.encryptOaep(readKey(given, "public").public, toInput(data, "buffer"), ...oaepOf(given)));
}

export function privateDecrypt(given: KeyOptions, data: Input): Buffer {
  return toBuffer(
    ops.decryptOaep(readKey(given, "private").private ?? null, toInput(data, "buffer"), ...oaepOf(given)),
  );
}
