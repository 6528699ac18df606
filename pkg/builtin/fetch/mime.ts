import { token } from "./headers.ts";

export interface MimeType {
  /** "type/subtype", in lower case. */
  essence: string;
  parameters: Map<string, string>;
}

export function parseMimeType(text: string): MimeType | undefined {
  const essence = text.split(";", 1)[0].trim().toLowerCase();
  const halves = essence.split("/");
  if (halves.length !== 2 || !halves.every((half) => token.test(half))) return undefined;
  const parameters = new Map<string, string>();
  for (const [, given, quoted, bare] of text.matchAll(/;[\t\n\r ]*([^;=]*)(?:="((?:[^"\\]|\\.)*)[^;]*|=([^;]*))?/gs)) {
    const name = given.toLowerCase();
    const value = quoted?.replace(/\\(.)/gs, "$1") ?? (bare?.trimEnd() || undefined);
    if (value === undefined || !token.test(name) || /[^\t -~\x80-\xff]/.test(value)) continue;
    if (!parameters.has(name)) parameters.set(name, value);
  }
  return { essence, parameters };
}

export function serializeMimeType({ essence, parameters }: MimeType): string {
  let text = essence;
  for (const [name, value] of parameters) {
    text += `;${name}=${token.test(value) ? value : `"${value.replace(/["\\]/g, "\\$&")}"`}`;
  }
  return text;
}
