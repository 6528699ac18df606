// FormData to and from a body.

import { latin1Slice, utf8Slice } from "natives";
import { contentsOf, File } from "../blob/blob.ts";
import { joinBytes } from "../dom/interface.ts";
import { encodeUtf8 } from "../encoding/utf8.ts";
import { parseForm } from "../url/form-encoding.ts";
import { randomUUID } from "../webcrypto/crypto.ts";
import { FormData } from "./form-data.ts";
import { parseMimeType } from "./mime.ts";

function withCrlf(text: string): string {
  return text.replace(/\r\n?|\n/g, "\r\n");
}

function quote(name: string): string {
  return `"${name.replace(/["\r\n]/g, encodeURIComponent)}"`;
}

export function encodeMultipart(form: FormData): [bytes: Uint8Array, type: string] {
  const boundary = `----formdata-${randomUUID()}`;
  const parts: Uint8Array[] = [];
  for (const [name, value] of form) {
    const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quote(withCrlf(name))}`;
    if (typeof value === "string") {
      parts.push(encodeUtf8(`${head}\r\n\r\n${withCrlf(value)}\r\n`));
    } else {
      const type = value.type || "application/octet-stream";
      const fileHead = `${head}; filename=${quote(value.name)}\r\nContent-Type: ${type}\r\n\r\n`;
      parts.push(encodeUtf8(fileHead), contentsOf(value), encodeUtf8("\r\n"));
    }
  }
  parts.push(encodeUtf8(`--${boundary}--\r\n`));
  return [joinBytes(parts), `multipart/form-data; boundary=${boundary}`];
}

function malformed(reason: string): TypeError {
  return new TypeError("Failed to parse body as FormData.", { cause: new TypeError(reason) });
}

function appendPart(form: FormData, head: string, content: Uint8Array): void {
  const header = (name: string) => new RegExp(`^${name}:(.*)`, "im").exec(head)?.[1].trim();
  const parameters = new Map<string, string>();
  const disposition = header("content-disposition") ?? "";
  for (const [, name, quoted, bare] of disposition.matchAll(/;\s*([\w*]+)=(?:"([^"]*)"|([^;\s]*))/g)) {
    parameters.set(name.toLowerCase(), (quoted ?? bare).replace(/%(?:22|0d|0a)/gi, decodeURIComponent));
  }
  const name = parameters.get("name");
  if (name === undefined || !/^form-data\b/i.test(disposition)) throw malformed("a part has no form-data name");
  const extended = parameters.get("filename*")?.replace(/^utf-8'[^']*'/i, "");
  const filename = extended ? decodeURIComponent(extended) : parameters.get("filename");
  if (filename === undefined) form.append(name, utf8Slice(content, 0, content.length));
  else form.append(name, new File([content], filename, { type: header("content-type") ?? "text/plain" }));
}

function decodeMultipart(form: FormData, bytes: Uint8Array, boundary: string | undefined): void {
  if (!boundary) throw malformed("missing boundary in content-type header");
  const text = latin1Slice(bytes, 0, bytes.length);
  const delimiter = `\r\n--${boundary}`;
  let at = text.startsWith(delimiter.slice(2)) ? -2 : text.indexOf(delimiter);
  while (at !== -1) {
    const start = at + delimiter.length;
    if (text.startsWith("--", start)) return;
    const headEnd = text.indexOf("\r\n\r\n", start);
    at = text.indexOf(delimiter, start);
    if (headEnd < 0 || headEnd > at) break;
    appendPart(form, utf8Slice(bytes, start, headEnd), bytes.subarray(headEnd + 4, at));
  }
  throw malformed("the body ends before its closing boundary");
}

export function decodeFormData(bytes: Uint8Array, contentType: string): FormData {
  const type = parseMimeType(contentType);
  const form = new FormData();
  if (type?.essence === "multipart/form-data") {
    decodeMultipart(form, bytes, type.parameters.get("boundary"));
  } else if (type?.essence === "application/x-www-form-urlencoded") {
    const list = parseForm(utf8Slice(bytes, 0, bytes.length));
    for (let at = 0; at < list.length; at += 2) form.append(list[at], list[at + 1]);
  } else {
    throw new TypeError('Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".');
  }
  return form;
}
