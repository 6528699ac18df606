// HTTP/1.1 messages (RFC 9112), from bytes cut anywhere. The error codes are those of Node's parser.

import { latin1Slice } from "natives";
import type { Buffer } from "../buffer/buffer.ts";
import { forbiddenInValue, token } from "./fields.ts";
import { METHODS } from "./registry.ts";

export const defaultMaxHeaderSize = 16384;

export class Head {
  method: string | null = null;
  url = "";
  statusCode: number | null = null;
  statusMessage: string | null = null;
  major = 1;
  minor = 1;
  /** Names and values in turn. */
  fields: string[] = [];
  keepAlive = false;
  upgrade = false;
}

export interface Sink {
  /** Returns whether a body may follow. */
  head(head: Head): boolean;
  body(data: Buffer): void;
  end(trailers: string[]): void;
}

type State = "start" | "fields" | "body" | "size" | "chunk" | "chunkEnd" | "trailers" | "rest" | "closed" | "stopped";

const requestLine = /^([A-Z-]+) +([\x21-\x7e\x80-\xff]+) +HTTP\/(\d)\.(\d)$/;
const statusLine = /^HTTP\/(\d)\.(\d) (\d{3})(?: ([^\r]*))?$/;
const indexOf = Uint8Array.prototype.indexOf;

function isBlank(code: number): boolean {
  return code === 32 || code === 9;
}

/** String's trim would also take U+00A0. */
function trimmed(line: string, from: number): string {
  let [start, end] = [from, line.length];
  while (isBlank(line.charCodeAt(start))) start++;
  while (end > start && isBlank(line.charCodeAt(end - 1))) end--;
  return line.slice(start, end);
}

export class Parser {
  error: (Error & { code: string }) | undefined;
  #sink: Sink;
  #forRequests: boolean;
  #limit: number;
  #lenient: boolean;

  #state: State = "start";
  #head = new Head();
  #trailers: string[] = [];
  #line = "";
  /** The size so far of the head, the trailers or a chunk's size line. */
  #size = 0;
  #remaining = 0;

  constructor(sink: Sink, forRequests: boolean, limit: number | undefined, lenient: boolean | undefined) {
    this.#sink = sink;
    this.#forRequests = forRequests;
    this.#limit = limit || defaultMaxHeaderSize;
    this.#lenient = lenient === true;
  }

  /** Whether no part of a message is outstanding. */
  get idle(): boolean {
    return (this.#state === "start" && this.#line === "") || this.#state === "closed";
  }

  /** Makes `feed` return, as the connection has another use now. */
  stop(): void {
    this.#state = "stopped";
  }

  /** Returns how much of `data` was used, which is all of it unless the parser stopped or failed. */
  feed(data: Buffer): number {
    let at = 0;
    while (at < data.length && this.#state !== "stopped") {
      const state = this.#state;
      if (state === "body" || state === "chunk" || state === "rest") {
        const size = Math.min(this.#remaining, data.length - at);
        this.#remaining -= size;
        if (this.#remaining === 0 && state === "chunk") this.#state = "chunkEnd";
        this.#sink.body(size === data.length ? data : (data.subarray(at, at + size) as Buffer));
        at += size;
        if (this.#remaining === 0 && this.#state === "body") this.#endMessage();
        continue;
      }
      const newline = indexOf.call(data, 10, at);
      const end = newline < 0 ? data.length : newline;
      this.#size += end - at;
      if (this.#size > this.#limit) {
        if (state === "size") this.#fail("CHUNK_EXTENSIONS_OVERFLOW", "Chunk extensions overflow");
        else this.#fail("HEADER_OVERFLOW", "Header overflow");
        break;
      }
      const line = this.#line + latin1Slice(data, at, end);
      at = newline < 0 ? end : end + 1;
      this.#line = newline < 0 ? line : "";
      const hasReturn = newline >= 0 && line.charCodeAt(line.length - 1) === 13;
      if (hasReturn) this.#takeLine(line.slice(0, -1));
      else if (newline >= 0 && (this.#lenient || (line === "" && state === "start"))) this.#takeLine(line);
      else if (state === "start" && !this.#couldStart(line)) this.#failStart(line);
      else if (newline >= 0) this.#fail("CR_EXPECTED", "Missing expected CR");
    }
    return at;
  }

  /** The peer has sent all that it will. */
  finish(): void {
    if (this.#state === "rest") this.#endMessage();
    else if (!this.idle && this.#state !== "stopped") this.#fail("INVALID_EOF_STATE", "Invalid EOF state");
  }

  #fail(code: string, reason: string): undefined {
    this.error = Object.assign(new Error(`Parse Error: ${reason}`), { code: `HPE_${code}`, reason });
    this.stop();
  }

  /** Lets another protocol be refused at once, where waiting for a line's end could take for ever. */
  #couldStart(text: string): boolean {
    const fits = (word: string) => word.startsWith(text) || text.startsWith(word);
    return text === "\r" || (this.#forRequests ? METHODS.some((method) => fits(`${method} `)) : fits("HTTP/"));
  }

  #failStart(line: string): void {
    if (this.#couldStart(line)) {
      if (!this.#forRequests) this.#fail("INVALID_STATUS", "Invalid status code");
      else if (/ HTTP\/\S*$/.test(line) && !/\/(1\.[01]|0\.9|2\.0)$/.test(line)) {
        this.#fail("INVALID_VERSION", "Invalid HTTP version");
      } else if (/^\S+ +[/*a-z][\x21-\xff]* /i.test(line))
        this.#fail("INVALID_CONSTANT", "Expected HTTP/, RTSP/ or ICE/");
      else this.#fail("INVALID_URL", "Invalid characters in url");
    } else if (this.#forRequests) this.#fail("INVALID_METHOD", "Invalid method encountered");
    else this.#fail("INVALID_CONSTANT", "Expected HTTP/, RTSP/ or ICE/");
  }

  #takeLine(line: string): void {
    switch (this.#state) {
      case "start":
        if (line !== "") this.#takeStart(line);
        break;
      case "fields":
        if (line === "") this.#endHead();
        else this.#takeField(line, this.#head.fields);
        break;
      case "size":
        this.#takeChunkSize(line);
        break;
      case "chunkEnd":
        if (line === "") this.#state = "size";
        else this.#fail("STRICT", "Expected LF after chunk data");
        break;
      case "trailers":
        if (line === "") this.#endMessage();
        else this.#takeField(line, this.#trailers);
        break;
      default:
        if (line !== "") this.#fail("CLOSED_CONNECTION", "Data after `Connection: close`");
    }
  }

  #takeStart(line: string): void {
    const head = new Head();
    const parts = (this.#forRequests ? requestLine : statusLine).exec(line);
    let valid = parts !== null;
    if (parts && this.#forRequests) {
      head.method = parts[1];
      head.url = parts[2];
      head.major = +parts[3];
      head.minor = +parts[4];
      const isTarget = head.url[0] === "/" || head.method === "CONNECT" || /^(\*|[a-z]+:\/\/)/i.test(head.url);
      valid = isTarget && METHODS.includes(head.method);
    } else if (parts) {
      head.major = +parts[1];
      head.minor = +parts[2];
      head.statusCode = +parts[3];
      head.statusMessage = parts[4] ?? "";
    }
    const version = head.major * 10 + head.minor;
    this.#head = head;
    this.#state = "fields";
    if (!valid || ((version < 9 || version > 11) && version !== 20)) this.#failStart(line);
  }

  #takeField(line: string, fields: string[]): void {
    const colon = line.indexOf(":");
    const name = line.slice(0, Math.max(colon, 0));
    const value = trimmed(line, colon + 1);
    if (!token.test(name)) this.#fail("INVALID_HEADER_TOKEN", "Invalid header token");
    else if (!this.#lenient && forbiddenInValue.test(value))
      this.#fail("INVALID_HEADER_TOKEN", "Invalid header value char");
    else fields.push(name, value);
  }

  #endHead(): undefined {
    const head = this.#head;
    const { fields, statusCode } = head;
    let length: string | undefined;
    let coding: string | undefined;
    let connection = "";
    let offersUpgrade = false;
    for (let i = 0; i < fields.length; i += 2) {
      const size = fields[i].length;
      if (size !== 14 && size !== 17 && size !== 10 && size !== 7) continue;
      const name = fields[i].toLowerCase();
      if (name === "connection") connection += `,${fields[i + 1]}`;
      else if (name === "transfer-encoding") coding = `${coding ?? ""},${fields[i + 1]}`;
      else if (name === "upgrade") offersUpgrade = true;
      else if (name === "content-length" && length === undefined) length = fields[i + 1];
      else if (name === "content-length") return this.#fail("UNEXPECTED_CONTENT_LENGTH", "Duplicate Content-Length");
    }
    const chunked = coding !== undefined && /,\s*chunked$/i.test(coding);
    if (length !== undefined && !/^\d{1,15}$/.test(length)) {
      return this.#fail("INVALID_CONTENT_LENGTH", "Invalid character in Content-Length");
    }
    if (coding !== undefined && !this.#lenient && (length !== undefined || (this.#forRequests && !chunked))) {
      const reason =
        length === undefined
          ? "Request has invalid `Transfer-Encoding`"
          : "Transfer-Encoding can't be present with Content-Length";
      return this.#fail("INVALID_TRANSFER_ENCODING", reason);
    }

    const bodiless = statusCode !== null && (statusCode < 200 || statusCode === 204 || statusCode === 304);
    const untilClose = !this.#forRequests && !bodiless && !chunked && length === undefined;
    head.keepAlive =
      head.major > 0 && head.minor > 0
        ? !/,\s*close\s*(,|$)/i.test(connection)
        : /,\s*keep-alive\s*(,|$)/i.test(connection);
    head.keepAlive &&= !untilClose;
    head.upgrade =
      head.method === "CONNECT" ||
      (offersUpgrade && (this.#forRequests || statusCode === 101) && /,\s*upgrade\s*(,|$)/i.test(connection));
    this.#size = 0;
    this.#remaining = untilClose ? Number.POSITIVE_INFINITY : Number(length ?? 0);
    this.#state = chunked ? "size" : untilClose ? "rest" : "body";
    const empty = !this.#sink.head(head) || bodiless || (!chunked && this.#remaining === 0);
    if (empty && (this.#state as State) !== "stopped") this.#endMessage();
  }

  #takeChunkSize(line: string): void {
    const digits = /^([\da-f]{1,13})(?:;[\t\x20-\x7e\x80-\xff]*)?$/i.exec(line)?.[1];
    this.#size = 0;
    if (digits === undefined) {
      this.#fail("INVALID_CHUNK_SIZE", "Invalid character in chunk size");
      return;
    }
    this.#remaining = Number.parseInt(digits, 16);
    this.#state = this.#remaining === 0 ? "trailers" : "chunk";
  }

  #endMessage(): void {
    const trailers = this.#trailers;
    const interim = (this.#head.statusCode ?? 200) < 200;
    this.#trailers = [];
    this.#size = 0;
    this.#state = this.#head.keepAlive || interim || this.#lenient ? "start" : "closed";
    this.#sink.end(trailers);
  }
}
