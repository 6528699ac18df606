import { latin1Slice, utf8Slice } from "natives";
import { toUSVString } from "../dom/interface.ts";
import { encodeUtf8 } from "./utf8.ts";

export interface Charset {
  name: string;
  /** How many bytes at the end begin a character that more input could complete. */
  unfinished(bytes: Uint8Array): number;
  /** Invalid input gives U+FFFD, or undefined if `fatal`. */
  decode(bytes: Uint8Array, fatal: boolean): string | undefined;
}

const utf8: Charset = {
  name: "utf-8",
  unfinished(bytes) {
    for (let count = 1; count <= 3 && count <= bytes.length; count++) {
      const lead = bytes[bytes.length - count];
      if ((lead & 0xc0) === 0x80) continue;
      if (lead < 0xc2 || lead > 0xf4 || count >= (lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4)) return 0;
      // These leads restrict their second byte, against overlong forms, surrogates and values past U+10FFFF.
      const low = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
      const high = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
      const second = bytes[bytes.length - count + 1];
      return count === 1 || (second >= low && second <= high) ? count : 0;
    }
    return 0;
  },
  decode(bytes, fatal) {
    const text = utf8Slice(bytes, 0, bytes.length);
    if (!fatal || !text.includes("\ufffd")) return text;
    const again = encodeUtf8(text);
    return again.length === bytes.length && again.every((byte, i) => byte === bytes[i]) ? text : undefined;
  },
};

/** `high` is the index of the high byte within a unit. */
function utf16(name: string, high: number): Charset {
  function unfinished(bytes: Uint8Array): number {
    const odd = bytes.length % 2;
    return odd + ((bytes[bytes.length - odd - 2 + high] & 0xfc) === 0xd8 ? 2 : 0);
  }
  function decode(bytes: Uint8Array, fatal: boolean): string | undefined {
    const end = bytes.length - unfinished(bytes);
    let raw = "";
    for (let at = 0; at < end;) {
      const units: number[] = [];
      for (; at < end && units.length < 4096; at += 2) units.push((bytes[at + high] << 8) | bytes[at + 1 - high]);
      raw += String.fromCharCode(...units);
    }
    const text = toUSVString(raw) + (end < bytes.length ? "\ufffd" : "");
    return fatal && text !== raw ? undefined : text;
  }
  return { name, unfinished, decode };
}

/** What bytes 0x80 to 0x9F mean; the others are Latin-1. */
const windowsRow =
  "\u20ac\x81\u201a\u0192\u201e\u2026\u2020\u2021\u02c6\u2030\u0160\u2039\u0152\x8d\u017d\x8f" +
  "\x90\u2018\u2019\u201c\u201d\u2022\u2013\u2014\u02dc\u2122\u0161\u203a\u0153\x9d\u017e\u0178";

const windows1252: Charset = {
  name: "windows-1252",
  unfinished: () => 0,
  decode: (bytes) =>
    latin1Slice(bytes, 0, bytes.length).replace(/[\x80-\x9f]/g, (char) => windowsRow[char.charCodeAt(0) - 0x80]),
};

export function charsetFor(label: string): Charset | undefined {
  if (label === "utf-8" || label === "utf8") return utf8;
  const name = label.replace(/^[\t\n\f\r ]+|[\t\n\f\r ]+$/g, "").toLowerCase();
  const among = (labels: string) => labels.split(" ").includes(name);
  if (among("utf-8 utf8 unicode-1-1-utf-8 unicode11utf8 unicode20utf8 x-unicode20utf8")) return utf8;
  if (among("utf-16le utf-16 ucs-2 unicode unicodefeff csunicode iso-10646-ucs-2")) return utf16("utf-16le", 1);
  if (among("utf-16be unicodefffe")) return utf16("utf-16be", 0);
  const western =
    "windows-1252 cp1252 x-cp1252 latin1 l1 ascii us-ascii ansi_x3.4-1968 iso-8859-1 iso8859-1 iso88591 " +
    "iso_8859-1 iso_8859-1:1987 iso-ir-100 csisolatin1 cp819 ibm819";
  return among(western) ? windows1252 : undefined;
}
