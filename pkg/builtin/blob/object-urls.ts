// The blob: URLs of this file.

import { invalidArgType } from "../errors/errors.ts";
import { randomUUID } from "../webcrypto/crypto.ts";
import { Blob } from "./blob.ts";

const blobs = new Map<string, Blob>();

export function register(blob: unknown): string {
  if (!(blob instanceof Blob)) throw invalidArgType("obj", "Blob", blob);
  const url = `blob:nodedata:${randomUUID()}`;
  blobs.set(url, blob);
  return url;
}

export function revoke(url: string): void {
  blobs.delete(url);
}

export function resolveObjectURL(url: string): Blob | undefined {
  return blobs.get(`${url}`.split("#", 1)[0]);
}
