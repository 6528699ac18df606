import { utf8Length, utf8Slice, utf8Write } from "natives";

/** V8 keeps a typed array of up to this many bytes on its heap, until native code asks for the buffer. */
const onHeap = 64;

let scratch: Uint8Array<ArrayBuffer> | undefined;

function encodeShort(text: string): Uint8Array<ArrayBuffer> {
  scratch ??= new Uint8Array(3 * onHeap);
  const source = scratch;
  const bytes = new Uint8Array(utf8Write(text, source, 0, source.length));
  for (let i = 0; i < bytes.length; i++) bytes[i] = source[i];
  return bytes;
}

export function encodeUtf8(text: string): Uint8Array<ArrayBuffer> {
  if (text.length <= onHeap) return encodeShort(text);
  const bytes = new Uint8Array(utf8Length(text));
  utf8Write(text, bytes, 0, bytes.length);
  return bytes;
}

/** Drops a leading BOM, and replaces what is invalid. */
export function decodeUtf8(bytes: Uint8Array): string {
  return utf8Slice(bytes, bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0, bytes.length);
}
