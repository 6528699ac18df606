import * as ops from "ops:crypto";
import type { Buffer } from "../buffer/buffer.ts";
import { nextTick, whenDone } from "../core/core.ts";
import {
  type AnyFunction,
  invalidArgType,
  invalidArgValue,
  nodeError,
  notSupported,
  validateFunction,
  validateInteger,
  validateObject,
  validateOneOf,
  validateString,
} from "../errors/errors.ts";
import { copyOf, type Input, toBuffer, toInput } from "./bytes.ts";
import { randomBytes } from "./random.ts";

type Side = "public" | "private";

interface Encoding {
  format?: string;
  type?: string;
  cipher?: string;
  passphrase?: Input;
}

const secrets = new WeakMap<object, Buffer>();
const halves = new WeakMap<object, ops.Key>();

export class KeyObject {
  #type: Side | "secret";

  constructor(type: Side | "secret", material: Buffer | ops.Key) {
    validateOneOf(type, "type", ["secret", "public", "private"]);
    validateObject(material as unknown, "handle");
    this.#type = type;
    if (material instanceof Uint8Array) secrets.set(this, material);
    else halves.set(this, type === "public" ? { ...material, private: undefined } : material);
  }

  static from(): never {
    throw notSupported("KeyObject.from");
  }

  get type(): string {
    return this.#type;
  }

  get symmetricKeySize(): number | undefined {
    return secrets.get(this)?.length;
  }

  get asymmetricKeyType(): string | undefined {
    return halves.get(this)?.kind;
  }

  get asymmetricKeyDetails(): object | undefined {
    const key = halves.get(this);
    if (key?.kind === "rsa") return { modulusLength: key.bits, publicExponent: BigInt(key.exponent ?? 0) };
    return key && (key.curve ? { namedCurve: key.curve } : {});
  }

  get [Symbol.toStringTag](): string {
    return "KeyObject";
  }

  equals(other: KeyObject): boolean {
    if (!(other instanceof KeyObject)) throw invalidArgType("otherKeyObject", "KeyObject", other);
    const bytesOf = (key: KeyObject) => secrets.get(key) ?? halves.get(key)?.public ?? "";
    return this.#type === other.#type && ops.equalInConstantTime(bytesOf(this), bytesOf(other));
  }

  export(options?: Encoding): Buffer | string | object {
    const secret = secrets.get(this);
    if (!secret) return exportHalf(halves.get(this) as ops.Key, options);
    validateOneOf(options?.format, "options.format", [undefined, "buffer", "jwk"]);
    return options?.format === "jwk" ? { kty: "oct", k: secret.toString("base64url") } : copyOf(secret);
  }
}

function incompatible(what: string, why: string): Error {
  return nodeError(Error, "ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS", `The selected key encoding ${what} ${why}.`);
}

function exportHalf(key: ops.Key, options: Encoding | undefined): Buffer | string | object {
  validateObject(options, "options");
  const { format, type = "", cipher, passphrase } = options;
  if (format === "jwk" && passphrase !== undefined) throw incompatible("jwk", "does not support encryption");
  if (format === "jwk") return ops.exportJwk(key);
  if (format !== "pem" && format !== "der") throw invalidArgValue("options.format", format);
  if (!(key.private ? ["pkcs1", "pkcs8", "sec1"] : ["pkcs1", "spki"]).includes(type)) {
    throw invalidArgValue("options.type", options.type);
  }
  if (type === "pkcs1" && key.kind !== "rsa") throw incompatible(type, "can only be used for RSA keys");
  if (type === "sec1" && key.kind !== "ec") throw incompatible(type, "can only be used for EC keys");
  let secret: Input | null = null;
  if (key.private && (cipher != null || passphrase !== undefined)) {
    if (cipher == null) throw invalidArgValue("options.cipher", cipher);
    if (format === "der" && type !== "pkcs8") throw incompatible(type, "does not support encryption");
    if (!/^aes-?256(-cbc)?$/i.test(cipher)) throw notSupported(`Encrypting a key with ${cipher} (use aes-256-cbc)`);
    secret = toInput(passphrase, "options.passphrase");
  }
  const bytes = toBuffer(ops.exportKey(key, type, format === "pem", secret));
  return format === "pem" ? bytes.toString() : bytes;
}

function wrongType(key: KeyObject, expected: string): Error {
  return nodeError(
    TypeError,
    "ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE",
    `Invalid key object type ${key.type}, expected ${expected}.`,
  );
}

export function secretBytes(key: object, name: string): Input {
  if (key instanceof KeyObject && key.type !== "secret") throw wrongType(key, "secret");
  return secrets.get(key) ?? toInput(key, name);
}

/** Reads a key in any of the forms that Node takes. A private key serves where a public one is wanted. */
export function readKey(given: unknown, side: Side): ops.Key {
  const isWrapped = typeof given === "object" && given !== null && "key" in given;
  const options = (isWrapped ? given : { key: given }) as Encoding & { key: unknown; encoding?: string };
  const { key, format = "pem", type, passphrase, encoding } = options;
  if (key instanceof KeyObject) {
    if (key.type === "private" || key.type === side) return halves.get(key) as ops.Key;
    throw wrongType(key, side === "private" ? side : "private or public");
  }
  if (format === "jwk") {
    validateObject(key, "key.key");
    return ops.parseJwk(key as Record<string, unknown>, side === "private");
  }
  if (format !== "pem" && format !== "der") throw invalidArgValue("options.format", format);
  if (format === "der" && !["pkcs1", "pkcs8", "sec1", "spki"].includes(`${type}`))
    throw invalidArgValue("options.type", type);
  const secret = passphrase == null ? null : toInput(passphrase, "key.passphrase", encoding);
  return ops.parseKey(toInput(key, "key", encoding), format === "der" ? `${type}` : "", secret, side === "private");
}

export function createSecretKey(key: Input, encoding?: string): KeyObject {
  return new KeyObject("secret", copyOf(toInput(key, "key", encoding)));
}

export function createPublicKey(key: unknown): KeyObject {
  if (key instanceof KeyObject && key.type !== "private") throw wrongType(key, "private");
  return new KeyObject("public", readKey(key, "public"));
}

export function createPrivateKey(key: unknown): KeyObject {
  if (key instanceof KeyObject) toInput(key, "key");
  return new KeyObject("private", readKey(key, "private"));
}

interface PairOptions {
  modulusLength?: number;
  publicExponent?: number;
  namedCurve?: string;
  publicKeyEncoding?: Encoding;
  privateKeyEncoding?: Encoding;
}

function describePair(type: string, options: PairOptions): [kind: string, bits: number, curve: string] {
  validateString(type, "type");
  validateObject(options, "options");
  if (type === "ec") validateString(options.namedCurve, "options.namedCurve");
  if (type === "rsa") validateInteger(options.modulusLength, "options.modulusLength", 0, 2 ** 32 - 1);
  if ((options.publicExponent ?? 65537) !== 65537) throw notSupported("A public exponent other than 65537");
  return [type, options.modulusLength ?? 0, options.namedCurve ?? ""];
}

function presentPair(key: ops.Key, { publicKeyEncoding, privateKeyEncoding }: PairOptions) {
  const present = (half: KeyObject, encoding?: Encoding) => (encoding ? half.export(encoding) : half);
  return {
    publicKey: present(new KeyObject("public", key), publicKeyEncoding),
    privateKey: present(new KeyObject("private", key), privateKeyEncoding),
  };
}

export function generateKeyPairSync(type: string, options: PairOptions = {}): ReturnType<typeof presentPair> {
  return presentPair(ops.generateKeySync(...describePair(type, options)), options);
}

export function generateKeyPair(type: string, second: PairOptions | AnyFunction = {}, third?: AnyFunction): void {
  const [options, callback] = typeof second === "function" ? [{}, second] : [second, third];
  validateFunction(callback, "callback");
  whenDone(ops.generateKey(...describePair(type, options)), (error, key) => {
    if (error) return callback(error);
    let pair: ReturnType<typeof presentPair>;
    try {
      pair = presentPair(key, options);
    } catch (failure) {
      return callback(failure);
    }
    callback(null, pair.publicKey, pair.privateKey);
  });
}

Object.defineProperty(generateKeyPair, Symbol.for("nodejs.util.promisify.custom"), {
  value: (type: string, options?: PairOptions) =>
    new Promise((resolve, reject) =>
      generateKeyPair(type, options, (error, publicKey, privateKey) =>
        error ? reject(error) : resolve({ publicKey, privateKey }),
      ),
    ),
});

export function generateKeySync(type: string, options: { length: number }): KeyObject {
  validateOneOf(type, "type", ["hmac", "aes"]);
  validateObject(options, "options");
  if (type === "aes") validateOneOf(options.length, "options.length", [128, 192, 256]);
  validateInteger(options.length, "options.length", 8, 2 ** 31 - 1);
  return createSecretKey(randomBytes(options.length >> 3) as Buffer);
}

export function generateKey(type: string, options: { length: number }, callback: AnyFunction): void {
  validateFunction(callback, "callback");
  nextTick(callback, null, generateKeySync(type, options));
}
