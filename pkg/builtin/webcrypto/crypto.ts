import { fillRandom } from "ops:crypto";
import { latin1Slice } from "natives";
import { bytesOf, defineInterface, internal, refuseGuests } from "../dom/interface.ts";
import type { SubtleCrypto } from "./subtle.ts";

const quota = 65536;

function exception(message: string, name: string): Error {
  const { DOMException } = require("../dom/exception.ts") as typeof import("../dom/exception.ts");
  return new DOMException(message, name);
}

/** Random bytes for several UUIDs, since a call into Go costs more than one of them does. */
const pool = new Uint8Array(16 * 64);
let used = pool.length;
const spelled = new Uint8Array(36).fill(0x2d);

export function randomUUID(): string {
  if (used === pool.length) {
    fillRandom(pool);
    used = 0;
  }
  pool[used + 6] = (pool[used + 6] & 0x0f) | 0x40;
  pool[used + 8] = (pool[used + 8] & 0x3f) | 0x80;
  for (let at = 0; at < 36; at += 2, used++) {
    if (at === 8 || at === 13 || at === 18 || at === 23) at++;
    spelled[at] = "0123456789abcdef".charCodeAt(pool[used] >> 4);
    spelled[at + 1] = "0123456789abcdef".charCodeAt(pool[used] & 15);
  }
  return latin1Slice(spelled, 0, 36);
}

export class Crypto {
  constructor(key: unknown = undefined) {
    refuseGuests(key);
  }

  get subtle(): SubtleCrypto {
    return (require("./subtle.ts") as typeof import("./subtle.ts")).subtle;
  }

  getRandomValues<T extends ArrayBufferView>(array: T): T {
    if (!ArrayBuffer.isView(array) || !/int/i.test((array as unknown as Uint8Array)[Symbol.toStringTag])) {
      throw exception("The data argument must be an integer-type TypedArray", "TypeMismatchError");
    }
    if (array.byteLength > quota) throw exception("The requested length exceeds 65,536 bytes", "QuotaExceededError");
    fillRandom(bytesOf(array, "array"));
    return array;
  }

  randomUUID(): string {
    return randomUUID();
  }
}

defineInterface(Crypto, "Crypto");

export const crypto = new Crypto(internal);
