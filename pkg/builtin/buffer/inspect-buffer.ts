import { ownNonIndexKeys } from "natives";
import { inspect } from "../inspect/inspect.ts";

/** `hex` holds as many of the first bytes as are shown. */
export function inspectBuffer(bytes: Uint8Array, hex: string, options?: { showHidden?: boolean }): string {
  const more = bytes.length - hex.length / 2;
  let text = hex.replace(/..(?!$)/g, "$& ");
  if (more > 0) text += ` ... ${more} more byte${more > 1 ? "s" : ""}`;
  const keys = options ? ownNonIndexKeys(bytes, !options.showHidden) : [];
  if (keys.length > 0) {
    const extras = Object.fromEntries(keys.map((key) => [key, Reflect.get(bytes, key)]));
    text +=
      (bytes.length > 0 ? ", " : "") +
      inspect(extras, { ...options, breakLength: Infinity, compact: true }).slice(2, -2);
  }
  return `<${bytes.constructor.name} ${text}>`;
}
