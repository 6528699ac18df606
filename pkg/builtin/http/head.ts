// Turning an outgoing message's fields into its head, which also settles how the body is framed.

import { invalidArgValue, nodeError } from "../errors/errors.ts";
import { keyOf, validateHeaderName, validateHeaderValue } from "./fields.ts";
import type { OutgoingMessage } from "./outgoing.ts";

export type FieldValue = string | number | readonly (string | number)[];
export type Entry = readonly [name: string, value: FieldValue];
/** A record, a list of pairs, or names and values in turn. */
export type GivenFields = Record<string, FieldValue> | readonly unknown[];

export function entriesOf(fields: GivenFields | null | undefined): readonly Entry[] {
  if (!Array.isArray(fields)) return fields ? Object.entries(fields as Record<string, FieldValue>) : [];
  if (Array.isArray(fields[0])) return fields;
  if (fields.length % 2 !== 0) throw invalidArgValue("headers", fields);
  return Array.from({ length: fields.length / 2 }, (_, i) => [fields[2 * i], fields[2 * i + 1]]);
}

export function checked(entries: readonly Entry[]): readonly Entry[] {
  for (const [name, value] of entries) {
    validateHeaderName(name);
    validateHeaderValue(name, value);
  }
  return entries;
}

export function fieldLines(message: OutgoingMessage, name: string, value: FieldValue): string {
  if (!Array.isArray(value)) return `${name}: ${value}\r\n`;
  const key = keyOf(name);
  if (key === "cookie" || message._uniqueHeaders?.includes(key)) return `${name}: ${value.join("; ")}\r\n`;
  return value.map((each) => `${name}: ${each}\r\n`).join("");
}

const { now } = Date;
const NativeDate = Date;
let dateSecond = 0;
let dateLine = "";

function currentDateLine(): string {
  const second = Math.floor(now() / 1000);
  if (second !== dateSecond) dateLine = `Date: ${new NativeDate(second * 1000).toUTCString()}\r\n`;
  dateSecond = second;
  return dateLine;
}

export function buildHead(message: OutgoingMessage, firstLine: string, entries: readonly Entry[]): string {
  let head = firstLine;
  let [hasDate, hasConnection, hasKeepAlive, hasLength, hasCoding, hasTrailer] = [
    false,
    false,
    false,
    false,
    false,
    false,
  ];
  for (let i = 0; i < entries.length; i++) {
    const name = entries[i][0];
    const value = entries[i][1];
    head += fieldLines(message, name, value);
    switch (keyOf(name)) {
      case "connection":
        hasConnection = true;
        if (/\bclose\b/i.test(`${value}`)) message._last = true;
        else message.shouldKeepAlive = true;
        break;
      case "transfer-encoding":
        hasCoding = true;
        message.chunkedEncoding ||= /\bchunked\b/i.test(`${value}`);
        break;
      case "content-length":
        hasLength = true;
        message._contentLength = Number(value);
        break;
      case "date":
        hasDate = true;
        break;
      case "keep-alive":
        hasKeepAlive = true;
        break;
      case "trailer":
        hasTrailer = true;
        break;
    }
  }
  if (message.sendDate && !hasDate) head += currentDateLine();
  // A client might wait for the last chunk of a response that can have none.
  if (message.chunkedEncoding && (message.statusCode === 204 || message.statusCode === 304)) {
    message.chunkedEncoding = message.shouldKeepAlive = false;
  }
  if (!hasConnection) head += connectionLines(message, hasLength, hasKeepAlive);
  if (!hasLength && !hasCoding) head += framingLine(message, hasTrailer);
  if (hasTrailer && !message.chunkedEncoding) {
    throw nodeError(Error, "ERR_HTTP_TRAILER_INVALID", "Trailers are invalid with this transfer encoding");
  }
  return `${head}\r\n`;
}

function connectionLines(message: OutgoingMessage, hasLength: boolean, hasKeepAlive: boolean): string {
  if (message._removedConnection) {
    message._last = !message.shouldKeepAlive;
    return "";
  }
  const reusable = message.shouldKeepAlive && (hasLength || message.useChunkedEncodingByDefault || message.agent);
  if (!reusable) message._last = true;
  if (!reusable || message.maxRequestsOnConnectionReached) return "Connection: close\r\n";
  if (!message._keepAliveTimeout || hasKeepAlive) return "Connection: keep-alive\r\n";
  const max = message._maxRequestsPerSocket ? `, max=${message._maxRequestsPerSocket}` : "";
  return `Connection: keep-alive\r\nKeep-Alive: timeout=${Math.floor(message._keepAliveTimeout / 1000)}${max}\r\n`;
}

function framingLine(message: OutgoingMessage, hasTrailer: boolean): string {
  if (!message._hasBody) {
    message.chunkedEncoding = false;
    return "";
  }
  if (message.useChunkedEncodingByDefault) {
    if (!hasTrailer && !message._removedContLen && message._contentLength !== null) {
      return `Content-Length: ${message._contentLength}\r\n`;
    }
    if (!message._removedTE) {
      message.chunkedEncoding = true;
      return "Transfer-Encoding: chunked\r\n";
    }
  }
  message._last = true; // only closing can end this body
  return "";
}
