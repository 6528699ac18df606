// node:punycode. The conversion of a label is Go's.

import { punycodeDecode, punycodeEncode } from "ops:util";

function eachLabel(name: string, convert: (label: string) => string): string {
  const domainAt = name.indexOf("@") + 1;
  return (
    name.slice(0, domainAt) +
    name
      .slice(domainAt)
      .split(/[.\u3002\uff0e\uff61]/)
      .map(convert)
      .join(".")
  );
}

const isAscii = (text: string) => !/[\x80-\uffff]/.test(text);

export default {
  version: "2.1.0",
  ucs2: {
    decode: (text: string) => Array.from(text, (character) => character.codePointAt(0)),
    encode: (codePoints: number[]) => String.fromCodePoint(...codePoints),
  },
  encode: (text: string) => (isAscii(text) ? text && `${text}-` : punycodeEncode(text)),
  decode: (text: string) => (text.endsWith("-") ? text.slice(0, -1) : punycodeDecode(text)),
  toASCII: (name: string) => eachLabel(name, (label) => (isAscii(label) ? label : `xn--${punycodeEncode(label)}`)),
  toUnicode: (name: string) =>
    eachLabel(name, (label) => (label.startsWith("xn--") ? punycodeDecode(label.slice(4).toLowerCase()) : label)),
};
