import { utf8Length, utf8Slice, utf8Write } from "natives";

/** V8 keeps a typed array of up to this many bytes on its heap, until native code asks for the buffer. */
const onHeap = 64;

export function encodeUtf8(text: string): Uint8Array<ArrayBuffer> {
  const length = text.length;
  if (length <= onHeap) {
    const ascii = new Uint8Array(length);
    let seen = 0;
    for (let i = 0; i < length; i++) {
      const unit = text.charCodeAt(i);
      ascii[i] = unit;
      seen |= unit;
    }
    if (seen < 0x80) return ascii;
  }
  const bytes = new Uint8Array(utf8Length(text));
  utf8Write(text, bytes, 0, bytes.length);
  return bytes;
}

/** Drops a leading BOM, and replaces what is invalid. */
export function decodeUtf8(bytes: Uint8Array): string {
  return utf8Slice(bytes, bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0, bytes.length);
}
