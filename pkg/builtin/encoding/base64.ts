import { decodeBase64, encodeBase64 } from "ops:encoding";
import { latin1Slice, latin1Write } from "natives";
import { needArguments } from "../dom/interface.ts";

function invalid(message: string): Error {
  const { DOMException } = require("../dom/exception.ts") as typeof import("../dom/exception.ts");
  return new DOMException(message, "InvalidCharacterError");
}

export function btoa(...args: [data: string]): string {
  needArguments(args.length, "input");
  const text = `${args[0]}`;
  if (/[\u0100-\uffff]/.test(text)) throw invalid("Invalid character");
  const bytes = new Uint8Array(text.length);
  latin1Write(text, bytes, 0, bytes.length);
  return encodeBase64(bytes);
}

export function atob(...args: [data: string]): string {
  needArguments(args.length, "input");
  const text = `${args[0]}`;
  const bytes = decodeBase64(text);
  if (bytes) return latin1Slice(bytes, 0, bytes.length);
  const foreign = /[^\t\n\f\r A-Za-z0-9+/]/.test(text);
  throw invalid(foreign ? "Invalid character" : "The string to be decoded is not correctly encoded.");
}
