import { digestText } from "ops:crypto";

/** Whether the bytes match one of the strongest hashes in a subresource integrity value. */
export function matchesIntegrity(bytes: Uint8Array | string, integrity: string): boolean {
  const listed = [...integrity.matchAll(/(?:^|\s)(sha(?:256|384|512))-([\w+/-]*)/g)];
  const strongest = ["sha512", "sha384", "sha256"].find((name) => listed.some((entry) => entry[1] === name));
  if (!strongest) return true;
  const actual = digestText(strongest, null, bytes, "base64").replaceAll("=", "");
  return listed.some(([, , hash]) => hash.replaceAll("-", "+").replaceAll("_", "/") === actual);
}
