import * as ops from "ops:crypto";
import { whenDone } from "../core/core.ts";
import { nodeError, outOfRange, validateFunction, validateInteger } from "../errors/errors.ts";
import { sizeOf, toBuffer, toInput } from "./bytes.ts";
import { hashNamed, secretOf } from "./hash.ts";

type Describe = (...args: unknown[]) => Parameters<typeof ops.derive>[0];
const maxInt = 2 ** 31 - 1;

const describePbkdf2: Describe = (password, salt, cost, length, digest) => {
  validateInteger(cost, "iterations", 1, maxInt);
  validateInteger(length, "keylen", 0, maxInt);
  const hash = hashNamed(digest, "digest");
  return { method: "pbkdf2", secret: toInput(password, "password"), salt: toInput(salt, "salt"), cost, length, hash };
};

const describeHkdf: Describe = (digest, key, salt, context, length) => {
  const hash = hashNamed(digest, "digest");
  const info = toInput(context, "info");
  validateInteger(length, "length", 0);
  if (sizeOf(info) > 1024) throw outOfRange("info", "must not contain more than 1024 bytes", sizeOf(info));
  return { method: "hkdf", secret: secretOf(key, "ikm"), salt: toInput(salt, "salt"), info, length, hash };
};

const describeScrypt: Describe = (password, salt, length, given) => {
  validateInteger(length, "keylen", 0, maxInt);
  const options = (given ?? {}) as Record<string, number | undefined>;
  const setting = (short: string, long: string, standard: number): number => {
    const value = options[short] ?? options[long] ?? 0;
    validateInteger(value, short, 0);
    return value || standard;
  };
  const [cost, blockSize, parallelism] = [
    setting("N", "cost", 16384),
    setting("r", "blockSize", 8),
    setting("p", "parallelization", 1),
  ];
  const memory = 128 * blockSize * (cost + 2 + parallelism);
  if (cost < 2 || !Number.isInteger(Math.log2(cost)) || memory > setting("maxmem", "maxmem", 32 << 20)) {
    const reason = "N must be a power of two, and 128 * N * r must be below maxmem";
    throw nodeError(RangeError, "ERR_CRYPTO_INVALID_SCRYPT_PARAMS", `Invalid scrypt params: ${reason}`);
  }
  return {
    method: "scrypt",
    secret: toInput(password, "password"),
    salt: toInput(salt, "salt"),
    length,
    cost,
    blockSize,
    parallelism,
  };
};

function bothForms<T>(describe: Describe, present: (bytes: Uint8Array | null) => T) {
  const withCallback = (...args: unknown[]): void => {
    const callback = typeof args.at(-1) === "function" ? args.pop() : undefined;
    const derivation = describe(...args);
    validateFunction(callback, "callback");
    whenDone(ops.derive(derivation), (error, key) => (error ? callback(error) : callback(null, present(key))));
  };
  return [withCallback, (...args: unknown[]): T => present(ops.deriveSync(describe(...args)))] as const;
}

export const [pbkdf2, pbkdf2Sync] = bothForms(describePbkdf2, toBuffer);
export const [scrypt, scryptSync] = bothForms(describeScrypt, toBuffer);
export const [hkdf, hkdfSync] = bothForms(describeHkdf, (bytes) => new Uint8Array(bytes ?? []).buffer);
