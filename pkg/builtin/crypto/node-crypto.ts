// Only hashing and random values load with this module. The rest loads when it is first called.

import * as ops from "ops:crypto";
import { type AnyFunction, invalidArgType, nodeError, unsupportedMembers } from "../errors/errors.ts";
import { constants } from "./constants.ts";
import { Hash, Hmac, hash } from "./hash.ts";
import { randomBytes, randomFill, randomFillSync, randomInt } from "./random.ts";

function timingSafeEqual(a: ArrayBufferView | ArrayBuffer, b: ArrayBufferView | ArrayBuffer): boolean {
  for (const [name, value] of Object.entries({ buf1: a, buf2: b })) {
    if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) continue;
    throw invalidArgType(name, ["ArrayBuffer", "Buffer", "TypedArray", "DataView"], value);
  }
  if (a.byteLength === b.byteLength) return ops.equalInConstantTime(a, b);
  throw nodeError(RangeError, "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", "Input buffers must have the same byte length");
}

let webModule: typeof import("../webcrypto/crypto.ts") | undefined;

function web(): typeof import("../webcrypto/crypto.ts") {
  webModule ??= require("../webcrypto/crypto.ts") as typeof import("../webcrypto/crypto.ts");
  return webModule;
}

const crypto: Record<string, unknown> = {
  ...unsupportedMembers(
    "crypto",
    "Certificate DiffieHellman DiffieHellmanGroup ECDH X509Certificate argon2 argon2Sync checkPrime checkPrimeSync " +
      "createDiffieHellman createDiffieHellmanGroup createECDH decapsulate diffieHellman encapsulate generatePrime " +
      "generatePrimeSync getCipherInfo getDiffieHellman privateEncrypt publicDecrypt secureHeapUsed setEngine setFips",
  ),
  constants,
  Hash,
  Hmac,
  hash,
  createHash: (...args: ConstructorParameters<typeof Hash>): Hash => new Hash(args[0], args[1]),
  createHmac: (...args: ConstructorParameters<typeof Hmac>): Hmac => new Hmac(args[0], args[1], args[2]),
  getHashes: (): string[] => ops.hashNames().sort(),
  getCurves: (): string[] => ["prime256v1", "secp224r1", "secp384r1", "secp521r1"],
  getFips: (): number => 0,
  timingSafeEqual,
  randomBytes,
  pseudoRandomBytes: randomBytes,
  randomFill,
  randomFillSync,
  randomInt,
  randomUUID: (): string => web().randomUUID(),
  getRandomValues: (array: Uint8Array): unknown => web().crypto.getRandomValues(array),
};

function lazily(names: string, load: () => unknown): void {
  for (const name of names.split(" ")) {
    const settle = (value: unknown) => Object.defineProperty(crypto, name, { value, writable: true })[name];
    const get = () => settle((load() as Record<string, AnyFunction>)[name]);
    Object.defineProperty(crypto, name, { get, set: settle, enumerable: true, configurable: true });
  }
}

lazily("pbkdf2 pbkdf2Sync scrypt scryptSync hkdf hkdfSync", () => require("./derive.ts"));
lazily(
  "KeyObject createSecretKey createPublicKey createPrivateKey generateKey generateKeySync generateKeyPair generateKeyPairSync",
  () => require("./key-object.ts"),
);
lazily("Sign Verify createSign createVerify sign verify publicEncrypt privateDecrypt", () => require("./sign.ts"));
lazily("Cipheriv Decipheriv createCipheriv createDecipheriv getCiphers", () => require("./cipher.ts"));
lazily("webcrypto subtle", () => ({ webcrypto: web().crypto, subtle: web().crypto.subtle }));

export default crypto;
