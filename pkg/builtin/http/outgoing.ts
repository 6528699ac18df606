// What requests and responses share on their way out. Middleware reads and wraps the underscored members,
// so they keep Node's names.

import { Buffer } from "../buffer/buffer.ts";
import { nextTick } from "../core/core.ts";
import { invalidArgType, nodeError, validateString } from "../errors/errors.ts";
import { adoptable } from "../events/callable.ts";
import { type Callback, getDefaultHighWaterMark, Stream } from "../stream/node-stream.ts";
import { keyOf, validateHeaderName, validateHeaderValue } from "./fields.ts";
import { buildHead, checked, type Entry, entriesOf, type FieldValue, fieldLines, type GivenFields } from "./head.ts";
import type { HttpSocket } from "./incoming.ts";

type Data = string | Uint8Array;
type Encoding = string | null | undefined;

export const outFields = Symbol("kOutHeaders");

export function headersSent(verb: string): Error {
  return nodeError(Error, "ERR_HTTP_HEADERS_SENT", `Cannot ${verb} headers after they are sent to the client`);
}

export class OutgoingMessage extends adoptable(Stream) {
  declare statusCode?: number;
  declare agent?: unknown;
  socket: HttpSocket | null = null;
  /** What was written before there was a socket. */
  outputData: { data: Data; encoding: Encoding; callback: Callback | undefined }[] = [];
  outputSize = 0;
  writable = true;
  destroyed = false;
  finished = false;
  chunkedEncoding = false;
  shouldKeepAlive = true;
  maxRequestsOnConnectionReached = false;
  useChunkedEncodingByDefault = true;
  sendDate = false;
  strictContentLength = false;
  /** The connection closes after this message. */
  _last = false;
  _header: string | null = null;
  _headerSent = false;
  _hasBody = true;
  _trailer = "";
  _contentLength: number | null = null;
  _removedConnection = false;
  _removedContLen = false;
  _removedTE = false;
  _keepAliveTimeout = 0;
  _maxRequestsPerSocket = 0;
  _uniqueHeaders: string[] | undefined;
  _rejectBody = false;
  _bodySize = 0;
  _corks = 0;
  _needDrain = false;
  _closed = false;
  _errored: Error | null = null;
  [outFields]: Record<string, Entry> | null = null;

  get connection(): HttpSocket | null {
    return this.socket;
  }

  set connection(socket: HttpSocket | null) {
    this.socket = socket;
  }

  get headersSent(): boolean {
    return Boolean(this._header);
  }

  get closed(): boolean {
    return this._closed;
  }

  get errored(): Error | null {
    return this._errored;
  }

  get writableEnded(): boolean {
    return this.finished;
  }

  get writableFinished(): boolean {
    return this.finished && this.writableLength === 0;
  }

  get writableLength(): number {
    return this.outputSize + (this.socket?.writableLength ?? 0);
  }

  get writableHighWaterMark(): number {
    return this.socket?.writableHighWaterMark ?? getDefaultHighWaterMark(false);
  }

  get writableCorked(): number {
    return this._corks;
  }

  get writableNeedDrain(): boolean {
    return !this.destroyed && !this.finished && this._needDrain;
  }

  get writableObjectMode(): boolean {
    return false;
  }

  setHeader(name: string, value: FieldValue): this {
    if (this._header) throw headersSent("set");
    validateHeaderName(name);
    validateHeaderValue(name, value);
    this[outFields] ??= Object.create(null) as Record<string, Entry>;
    this[outFields][keyOf(name)] = [name, value];
    return this;
  }

  setHeaders(fields: Map<string, FieldValue>): this {
    if (this._header) throw headersSent("set");
    if (typeof fields?.keys !== "function" || typeof fields.get !== "function") {
      throw invalidArgType("headers", ["Headers", "Map"], fields);
    }
    const cookies: (string | number)[] = [];
    for (const [name, value] of fields) {
      if (name === "set-cookie") cookies.push(...[value].flat());
      else this.setHeader(name, value);
    }
    return cookies.length > 0 ? this.setHeader("set-cookie", cookies) : this;
  }

  appendHeader(name: string, value: FieldValue): this {
    if (this._header) throw headersSent("append");
    validateHeaderName(name);
    validateHeaderValue(name, value);
    const known = this[outFields]?.[keyOf(name)];
    return known ? this.setHeader(known[0], [known[1], value].flat()) : this.setHeader(name, value);
  }

  getHeader(name: string): FieldValue | undefined {
    validateString(name, "name");
    return this[outFields]?.[keyOf(name)]?.[1];
  }

  hasHeader(name: string): boolean {
    validateString(name, "name");
    return this[outFields]?.[keyOf(name)] !== undefined;
  }

  getHeaderNames(): string[] {
    return Object.keys(this[outFields] ?? {});
  }

  getRawHeaderNames(): string[] {
    return Object.values(this[outFields] ?? {}).map(([name]) => name);
  }

  getHeaders(): Record<string, FieldValue> {
    const fields: Record<string, FieldValue> = Object.create(null);
    for (const key in this[outFields]) fields[key] = this[outFields][key][1];
    return fields;
  }

  removeHeader(name: string): void {
    validateString(name, "name");
    if (this._header) throw headersSent("remove");
    const key = keyOf(name);
    if (key === "connection") this._removedConnection = true;
    else if (key === "content-length") this._removedContLen = true;
    else if (key === "transfer-encoding") this._removedTE = true;
    else if (key === "date") this.sendDate = false;
    delete this[outFields]?.[key];
  }

  addTrailers(fields: GivenFields): void {
    this._trailer = checked(entriesOf(fields))
      .map(([name, value]) => fieldLines(this, name, value))
      .join("");
  }

  _implicitHeader(): void {
    throw nodeError(Error, "ERR_METHOD_NOT_IMPLEMENTED", "The _implicitHeader() method is not implemented");
  }

  /** Fixes the head: with the fields that were set, unless others are given. */
  _storeHeader(firstLine: string, fields?: GivenFields | null): void {
    const own = this[outFields];
    const entries = fields ? checked(entriesOf(fields)) : own ? Object.keys(own).map((key) => own[key]) : [];
    this._header = buildHead(this, firstLine, entries);
    this._headerSent = false;
    // The peer will not send for the body until it has seen this.
    if (/\nexpect:/i.test(this._header)) this._send("");
  }

  flushHeaders(): void {
    if (!this._header) this._implicitHeader();
    this._send("");
  }

  /** Sends data, after the head if that has not gone yet. */
  _send(data: Data, encoding?: Encoding, callback?: Callback): boolean {
    const head = this._header;
    if (this._headerSent || !head) return this._writeRaw(data, encoding, callback);
    this._headerSent = true;
    const isAscii = !/[\x80-\xff]/.test(head);
    if (isAscii && typeof data === "string" && data.length < 16384 && (!encoding || encoding === "utf8")) {
      return this._writeRaw(head + data, "utf8", callback);
    }
    const { socket } = this;
    socket?.cork();
    this._writeRaw(head, isAscii ? "utf8" : "latin1");
    const hasRoom = this._writeRaw(data, encoding, callback);
    socket?.uncork();
    return hasRoom;
  }

  _writeRaw(data: Data, encoding?: Encoding, callback?: Callback): boolean {
    const { socket } = this;
    if (socket?.destroyed) return false;
    if (socket?._httpMessage === this && socket.writable) {
      if (this.outputData.length > 0) this._flushOutput(socket);
      return socket.write(data, encoding ?? "utf8", callback);
    }
    this.outputData.push({ data, encoding, callback });
    this.outputSize += data.length;
    return this.outputSize < this.writableHighWaterMark;
  }

  _flushOutput(socket: HttpSocket): void {
    const queued = this.outputData;
    this.outputData = [];
    this.outputSize = 0;
    socket.cork();
    for (const { data, encoding, callback } of queued) socket.write(data, encoding ?? "utf8", callback);
    socket.uncork();
  }

  /** Catches up, once the message has been given its socket. */
  _flush(): void {
    const { socket } = this;
    if (!socket?.writable) return;
    for (let i = 0; i < this._corks; i++) socket.cork();
    if (this.outputData.length > 0) this._flushOutput(socket);
    if (this.finished) this.emit("prefinish");
    else if (!socket.writableNeedDrain) this._drained();
  }

  _drained(): void {
    if (!this._needDrain || this.finished) return;
    this._needDrain = false;
    this.emit("drain");
  }

  _emitClose(): void {
    if (this._closed) return;
    this.destroyed = this._closed = true;
    this.emit("close");
  }

  write(chunk: Data, encoding?: Encoding | Callback, callback?: Callback): boolean {
    if (typeof encoding === "function") return OutgoingMessage.prototype.write.call(this, chunk, null, encoding);
    validateChunk(chunk);
    if (this.finished || this.destroyed) {
      refuseWrite(this, callback);
      return false;
    }
    if (!this._header) this._implicitHeader();
    const { socket } = this;
    if (socket && !socket.writableCorked) {
      // The writes of one tick leave in one system call.
      socket.cork();
      nextTick(() => socket.uncork());
    }
    const hasRoom = sendBody(this, chunk, encoding, false, callback);
    this._needDrain ||= !hasRoom;
    return hasRoom;
  }

  end(first?: Data | Callback | null, second?: Encoding | Callback, third?: Callback): this {
    const chunk = typeof first === "function" ? "" : first || "";
    const encoding = typeof second === "function" ? null : second;
    const callback = typeof first === "function" ? first : typeof second === "function" ? second : third;
    if (chunk && (this.finished || this.destroyed)) {
      refuseWrite(this, callback);
      return this;
    }
    if (this.finished) {
      if (typeof callback !== "function") return this;
      if (!this.writableFinished) return this.once("finish", callback);
      callback(nodeError(Error, "ERR_STREAM_ALREADY_FINISHED", "Cannot call end after a stream was finished"));
      return this;
    }
    validateChunk(chunk);
    if (!this._header) {
      this._contentLength = Buffer.byteLength(chunk, encoding ?? undefined);
      this._implicitHeader();
    }
    const { socket } = this;
    sendBody(this, chunk, encoding, true, () => {
      if (this.socket?._hadError) return;
      // Not a listener: libraries that fake a response emit "finish" themselves, and earlier.
      if (typeof callback === "function") callback.call(this, null);
      this.emit("finish");
    });
    for (let corks = socket?.writableCorked ?? 0; corks > 0; corks--) socket?.uncork();
    this._corks = 0;
    this.finished = true;
    if (this.outputData.length === 0 && socket?._httpMessage === this) this.emit("prefinish");
    return this;
  }

  cork(): void {
    this._corks++;
    this.socket?.cork();
  }

  uncork(): void {
    if (this._corks > 0) this._corks--;
    this.socket?.uncork();
  }

  setTimeout(milliseconds: number, callback?: () => void): this {
    if (callback) this.on("timeout", callback);
    withSocket(this, (socket) => socket.setTimeout(milliseconds));
    return this;
  }

  destroy(error?: Error): this {
    if (this.destroyed) return this;
    this.destroyed = true;
    this._errored = error ?? null;
    withSocket(this, (socket) => socket.destroy(error));
    return this;
  }

  override pipe<T>(): T {
    this.emit("error", nodeError(Error, "ERR_STREAM_CANNOT_PIPE", "Cannot pipe, not readable"));
    return undefined as T;
  }
}

export function withSocket(message: OutgoingMessage, use: (socket: HttpSocket) => void): void {
  if (message.socket) use(message.socket);
  else message.once("socket", use);
}

function validateChunk(chunk: unknown): void {
  if (typeof chunk === "string" || chunk instanceof Uint8Array) return;
  if (chunk === null) throw nodeError(TypeError, "ERR_STREAM_NULL_VALUES", "May not write null values to stream");
  throw invalidArgType("chunk", ["string", "Buffer", "Uint8Array"], chunk);
}

function refuseWrite(message: OutgoingMessage, callback: Callback | undefined): void {
  const error = message.finished
    ? nodeError(Error, "ERR_STREAM_WRITE_AFTER_END", "write after end")
    : nodeError(Error, "ERR_STREAM_DESTROYED", "Cannot call write after a stream was destroyed");
  const wasDestroyed = message.destroyed;
  nextTick(() => {
    if (typeof callback === "function") callback(error);
    if (!wasDestroyed && !message._closed) message.emit("error", error);
  });
}

function sendBody(
  message: OutgoingMessage,
  chunk: Data,
  encoding: Encoding,
  last: boolean,
  callback?: Callback,
): boolean {
  if (!message._hasBody) {
    if (message._rejectBody && chunk.length > 0) {
      const text = "Adding content for this request method or response status is not allowed.";
      throw nodeError(Error, "ERR_HTTP_BODY_NOT_ALLOWED", text);
    }
    if (last) return message._send("", null, callback);
    if (callback) nextTick(callback);
    return true;
  }
  if (!message.chunkedEncoding) {
    if (message.strictContentLength) countBody(message, Buffer.byteLength(chunk, encoding ?? undefined), last);
    return message._send(chunk, encoding, callback);
  }
  const size = Buffer.byteLength(chunk, encoding ?? undefined);
  const trailer = last ? `0\r\n${message._trailer}\r\n` : "";
  if (size === 0) return message._send(trailer, message._trailer ? "latin1" : null, callback);
  if (typeof chunk === "string" && size < 16384 && !encoding && !message._trailer) {
    return message._send(`${size.toString(16)}\r\n${chunk}\r\n${trailer}`, null, callback);
  }
  message._send(`${size.toString(16)}\r\n`);
  message._send(chunk, encoding);
  return message._send(`\r\n${trailer}`, message._trailer ? "latin1" : null, callback);
}

function countBody(message: OutgoingMessage, size: number, last: boolean): void {
  const [total, promised] = [message._bodySize + size, message._contentLength];
  if (promised !== null && (total > promised || (last && total < promised))) {
    const text = `Response body's content-length of ${total} byte(s) does not match the content-length of ${promised} byte(s) set in header`;
    throw nodeError(Error, "ERR_HTTP_CONTENT_LENGTH_MISMATCH", text);
  }
  message._bodySize = total;
}
