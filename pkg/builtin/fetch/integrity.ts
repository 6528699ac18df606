import { digestText } from "ops:crypto";

/** Whether the bytes match one of the strongest hashes in a subresource integrity value. */
export function matchesIntegrity(bytes: Uint8Array | string, integrity: string): boolean {
  const listed = [...integrity.matchAll(/(?:^|\s)(sha(?:256|384|512))-([\w+/-]*)/g)];
  const strongest = listed.reduce((best, [, name]) => (name > best ? name : best), "");
  if (!strongest) return true;
  const actual = digestText(strongest, null, bytes, "base64").replaceAll("=", "");
  return listed.some(([, , hash]) => hash.replaceAll("-", "+").replaceAll("_", "/") === actual);
}
