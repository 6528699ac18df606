import { nextTick } from "../core/core.ts";
import { adoptable } from "../events/callable.ts";
import type { Socket } from "../net/socket.ts";
import { type Callback, Readable } from "../stream/node-stream.ts";
import { combine, distinct, type Fields } from "./fields.ts";
import type { OutgoingMessage } from "./outgoing.ts";
import type { Head } from "./parser.ts";

/** A socket while HTTP is spoken on it. Libraries read these, and pass in any Duplex. */
export type HttpSocket = Socket & {
  _httpMessage?: OutgoingMessage | null;
  /** Set while a server holds back a client that sends requests faster than it reads the responses. */
  _paused?: boolean;
};

export function connectionReset(message: string): Error {
  return Object.assign(new Error(message), { code: "ECONNRESET" });
}

// Frameworks copy messages and swap their prototypes, so neither kind of message has #private members.
const cachedHeaders = Symbol("headers");
const cachedTrailers = Symbol("trailers");

export class IncomingMessage extends adoptable(Readable) {
  declare req?: OutgoingMessage;
  socket: HttpSocket;
  client: HttpSocket;
  httpVersionMajor: number | null = null;
  httpVersionMinor: number | null = null;
  httpVersion: string | null = null;
  complete = false;
  rawHeaders: string[] = [];
  rawTrailers: string[] = [];
  joinDuplicateHeaders = false;
  aborted = false;
  upgrade: boolean | null = null;
  url = "";
  method: string | null = null;
  statusCode: number | null = null;
  statusMessage: string | null = null;
  _consuming = false;
  _dumped = false;
  [cachedHeaders]: Fields | undefined;
  [cachedTrailers]: Fields | undefined;

  constructor(socket: HttpSocket) {
    super({ highWaterMark: socket?.readableHighWaterMark });
    this.socket = this.client = socket;
    // Nothing is read ahead until someone shows interest, which is how a server knows to discard the body.
    this._readableState.readingMore = true;
  }

  _takeHead(head: Head, joinDuplicates: boolean | undefined): void {
    this.httpVersionMajor = head.major;
    this.httpVersionMinor = head.minor;
    this.httpVersion = head.major === 1 && head.minor === 1 ? "1.1" : `${head.major}.${head.minor}`;
    this.rawHeaders = head.fields;
    this.joinDuplicateHeaders = joinDuplicates === true;
    this.upgrade = head.upgrade;
    this.url = head.url;
    this.method = head.method;
    this.statusCode = head.statusCode;
    this.statusMessage = head.statusMessage;
  }

  _takeBody(data: Uint8Array): void {
    if (!this._dumped && !this.push(data)) this.socket?.pause();
  }

  _takeEnd(trailers: string[]): void {
    this.complete = true;
    this.rawTrailers = trailers;
    this[cachedTrailers] = undefined;
    this.push(null);
    resumeSocket(this.socket);
  }

  get connection(): HttpSocket {
    return this.socket;
  }

  set connection(socket: HttpSocket) {
    this.socket = socket;
  }

  get headers(): Fields {
    this[cachedHeaders] ??= combine(this.rawHeaders ?? [], this.joinDuplicateHeaders);
    return this[cachedHeaders];
  }

  set headers(fields: Fields) {
    this[cachedHeaders] = fields;
  }

  get trailers(): Fields {
    this[cachedTrailers] ??= combine(this.rawTrailers ?? [], this.joinDuplicateHeaders);
    return this[cachedTrailers];
  }

  set trailers(fields: Fields) {
    this[cachedTrailers] = fields;
  }

  get headersDistinct(): Record<string, string[]> {
    return distinct(this.rawHeaders);
  }

  get trailersDistinct(): Record<string, string[]> {
    return distinct(this.rawTrailers);
  }

  setTimeout(milliseconds: number, callback?: () => void): this {
    if (callback) this.on("timeout", callback);
    this.socket.setTimeout(milliseconds);
    return this;
  }

  override _read(): void {
    if (!this._consuming) this._readableState.readingMore = false;
    this._consuming = true;
    if (!this.complete) resumeSocket(this.socket);
  }

  override _destroy(error: Error | null, callback: Callback): void {
    if (!this.readableEnded || !this.complete) {
      this.aborted = true;
      this.emit("aborted");
      if (this.socket && !this.socket.destroyed) this.socket.destroy(error);
    }
    // Only those who listen are told of an error.
    if (error) nextTick(() => callback(this.listenerCount("error") > 0 ? error : null));
    else callback();
  }

  /** Discards the rest of the body. */
  _dump(): void {
    if (this._dumped) return;
    this._dumped = true;
    this.removeAllListeners("data");
    this.resume();
  }
}

function resumeSocket(socket: HttpSocket | undefined): void {
  if (socket?.readable && !socket._paused && socket.readableFlowing === false) socket.resume();
}
