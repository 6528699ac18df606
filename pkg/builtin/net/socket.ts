import * as ops from "ops:net";
import { Buffer } from "../buffer/buffer.ts";
import { nextTick } from "../core/core.ts";
import { nodeError, notSupported, validateFunction, validateNumber } from "../errors/errors.ts";
import { adoptable } from "../events/callable.ts";
import { type Callback, Duplex, type DuplexOptions } from "../stream/node-stream.ts";
import { setImmediate } from "../timers/timers.ts";
import { normalizeArgs } from "./address.ts";
import { type DialOptions, dial } from "./dial.ts";
import { IdleTimer } from "./idle-timer.ts";
import { Connection, type Link, type Piece, type Receiver } from "./link.ts";
import type { Server } from "./server.ts";

export interface SocketOptions extends DuplexOptions, DialOptions {
  fd?: number | undefined;
  noDelay?: boolean | undefined;
  keepAlive?: boolean | undefined;
  keepAliveInitialDelay?: number | undefined;
  timeout?: number | undefined;
  onread?: { buffer: Uint8Array | (() => Uint8Array); callback(size: number, buffer: Uint8Array): unknown } | undefined;
}

function toPiece(chunk: Piece, encoding: string): Piece {
  return typeof chunk !== "string" || encoding === "utf8" ? chunk : Buffer.from(chunk, encoding);
}

function canceled(): Error {
  return Object.assign(new Error("write ECANCELED"), { errno: -125, code: "ECANCELED", syscall: "write" });
}

export class Socket extends adoptable(Duplex) implements Receiver {
  connecting = false;
  server: Server | null = null;
  timeout: number | undefined;
  _handle: Link | null = null;
  _host: string | null | undefined = null;
  /** The server that counts this socket among its connections. */
  _server: Server | null = null;
  /** Node's HTTP sets this once it has reported a failure, and libraries read it. */
  _hadError = false;
  /** Set when a TLSSocket has taken the link over. */
  _lent = false;

  #ends: Pick<Connection, "local" | "remote"> | undefined;
  #idle: IdleTimer | undefined;
  #received = 0;
  #sent = 0;
  #referenced = true;
  #noDelay: boolean | undefined;
  #keepAlive: number | undefined;
  #reset = false;
  #onread: SocketOptions["onread"];
  /** The write or shutdown that waits for the connection. */
  #deferred: (() => void) | undefined;

  constructor(options: SocketOptions = {}) {
    if (typeof options === "number" || options.fd !== undefined) throw notSupported("net.Socket on a file descriptor");
    super({
      allowHalfOpen: Boolean(options.allowHalfOpen),
      highWaterMark: options.highWaterMark,
      readableHighWaterMark: options.readableHighWaterMark,
      writableHighWaterMark: options.writableHighWaterMark,
      signal: options.signal,
      emitClose: false,
      decodeStrings: false,
    });
    this.#onread = options.onread;
    if (options.keepAlive) this.setKeepAlive(true, options.keepAliveInitialDelay);
  }

  connect(...args: unknown[]): this {
    const [options, listener] = normalizeArgs<SocketOptions>(args);
    if (options.port === undefined && options.path == null) {
      throw nodeError(TypeError, "ERR_MISSING_ARGS", 'The "options" or "port" or "path" argument must be specified');
    }
    if (this.destroyed) {
      this._undestroy();
      this.#received = this.#sent = 0;
    }
    if (listener) this.once("connect", listener);
    dial(this, options, (error, opened) => {
      if (!this.connecting) return opened && ops.close(opened.handle, false);
      if (!opened) return this.destroy(error);
      this._connected(new Connection(opened));
    });
    this._host = options.host;
    this.connecting = true;
    return this;
  }

  _connected(link: Link): void {
    this._attach(link);
    this.emit("connect");
    this.emit("ready");
  }

  _attach(link: Link): void {
    this.connecting = false;
    this._handle = link;
    link.receiver = this;
    this.#ends = link.connection;
    if (!this.#referenced) this.unref();
    if (this.#noDelay !== undefined) this.setNoDelay(this.#noDelay);
    if (this.#keepAlive !== undefined) this.setKeepAlive(true, this.#keepAlive);
    this.#idle?.touch();
    if (this.readableFlowing !== false || this._readableState.reading) link.setReading(true);
    // After the listeners for "connect", whose writes the stream queues behind this one.
    if (this.#deferred) nextTick(() => this.#runDeferred());
  }

  #runDeferred(): void {
    const deferred = this.#deferred;
    this.#deferred = undefined;
    deferred?.();
  }

  _receive(error: Error | null, data: Buffer | null): void {
    if (error) {
      this.destroy(error);
    } else if (data === null) {
      this.push(null);
      this.read(0);
    } else {
      this.#idle?.touch();
      this.#received += data.length;
      if (!(this.#onread ? this.#fillOwnBuffer(data) : this.push(data))) this._handle?.setReading(false);
    }
  }

  #fillOwnBuffer(data: Buffer): boolean {
    const { buffer, callback } = this.#onread as NonNullable<SocketOptions["onread"]>;
    let wantsMore = true;
    for (let at = 0; at < data.length;) {
      const target = typeof buffer === "function" ? buffer() : buffer;
      const size = data.copy(target, 0, at);
      at += size || data.length;
      if (callback.call(this, size, target) === false) wantsMore = false;
    }
    return wantsMore;
  }

  override _read(): void {
    if (!this._lent) this._handle?.setReading(true);
  }

  override resume(): this {
    if (this.#onread) this._read();
    return super.resume();
  }

  override write(chunk: unknown, encoding?: string | Callback | null, callback?: Callback): boolean {
    if (!this.writableEnded || !this.readableEnded || this.allowHalfOpen) return super.write(chunk, encoding, callback);
    const error = Object.assign(new Error("This socket has been ended by the other party"), { code: "EPIPE" });
    const done = typeof encoding === "function" ? encoding : callback;
    if (typeof done === "function") nextTick(done, error);
    this.destroy(error);
    return false;
  }

  override _write(chunk: Piece, encoding: string, callback: Callback): void {
    this.#send([toPiece(chunk, encoding)], callback);
  }

  override _writev(chunks: { chunk: Piece; encoding: string }[], callback: Callback): void {
    this.#send(
      chunks.map(({ chunk, encoding }) => toPiece(chunk, encoding)),
      callback,
    );
  }

  #send(pieces: Piece[], callback: Callback): void {
    if (this.connecting) {
      this.#deferred = () => {
        if (this._handle) return this.#send(pieces, callback);
        callback(
          nodeError(
            Error,
            "ERR_SOCKET_CLOSED_BEFORE_CONNECTION",
            "Socket closed before the connection was established",
          ),
        );
      };
    } else if (this._handle) {
      this.#idle?.touch();
      // Not `+=`: the callback may write again before this returns.
      const size = this._handle.write(pieces, (error) => callback(error && this.destroyed ? canceled() : error));
      this.#sent += size;
    } else {
      callback(nodeError(Error, "ERR_SOCKET_CLOSED", "Socket is closed"));
    }
  }

  override _final(callback: Callback): void {
    if (this.connecting) this.#deferred = () => this._final(callback);
    else if (this._handle) this._handle.shutdown(callback);
    else callback();
  }

  override _destroy(error: Error | null, callback: Callback): void {
    this.connecting = false;
    this.#idle?.stop();
    this._handle?.close(this.#reset);
    this._handle = null;
    callback(error);
    if (this.#deferred) nextTick(() => this.#runDeferred());
    setImmediate(() => this.emit("close", error != null));
    this._server?._release();
    this._server = null;
  }

  destroySoon(): void {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once("finish", () => this.destroy());
  }

  resetAndDestroy(): this {
    this.#reset = true;
    if (this.connecting) return this.once("connect", () => this.destroy());
    return this.destroy(this._handle ? undefined : nodeError(Error, "ERR_SOCKET_CLOSED", "Socket is closed"));
  }

  setTimeout(milliseconds: number, callback?: () => void): this {
    if (this.destroyed) return this;
    validateNumber(milliseconds, "msecs", 0, Number.MAX_VALUE);
    if (callback !== undefined) validateFunction(callback, "callback");
    this.timeout = milliseconds;
    this.#idle ??= new IdleTimer(() => this._onTimeout());
    this.#idle.set(milliseconds);
    if (callback) this[milliseconds > 0 ? "once" : "removeListener"]("timeout", callback);
    return this;
  }

  /** Counts as activity. Undocumented, but request interceptors call it. */
  _unrefTimer(): void {
    this.#idle?.touch();
  }

  _onTimeout(): void {
    this.emit("timeout");
  }

  /** Connections start with Nagle's algorithm off, which changes nothing but latency. */
  setNoDelay(enable: unknown = true): this {
    const connection = this._handle?.connection;
    if (connection && (!enable || this.#noDelay === false)) ops.setNoDelay(connection.id, Boolean(enable));
    this.#noDelay = Boolean(enable);
    return this;
  }

  setKeepAlive(enable?: unknown, initialDelay = 0): this {
    this.#keepAlive = enable ? initialDelay : undefined;
    this._handle?.connection?.setKeepAlive(enable ? Math.trunc(initialDelay / 1000) || 0 : -1);
    return this;
  }

  ref(): this {
    this.#referenced = true;
    this._handle?.connection?.setReferenced(true);
    return this;
  }

  unref(): this {
    this.#referenced = false;
    this._handle?.connection?.setReferenced(false);
    return this;
  }

  address(): Partial<ops.Endpoint> {
    return this._handle && this.#ends?.local.family ? { ...this.#ends.local } : {};
  }

  get #remote(): Partial<ops.Endpoint> {
    return this.#ends?.remote.family ? this.#ends.remote : {};
  }

  get remoteAddress(): string | undefined {
    return this.#remote.address;
  }

  get remoteFamily(): string | undefined {
    return this.#remote.family;
  }

  get remotePort(): number | undefined {
    return this.#remote.port;
  }

  get localAddress(): string | undefined {
    return this.address().address;
  }

  get localFamily(): string | undefined {
    return this.address().family;
  }

  get localPort(): number | undefined {
    return this.address().port;
  }

  get bytesRead(): number {
    return this.#received;
  }

  get bytesWritten(): number {
    return this.#sent + (this.connecting ? this.writableLength : 0);
  }

  get bufferSize(): number | undefined {
    return this._handle || this.connecting ? this.writableLength : undefined;
  }

  get pending(): boolean {
    return !this._handle;
  }

  get readyState(): string {
    if (this.connecting) return "opening";
    return this.readable ? (this.writable ? "open" : "readOnly") : this.writable ? "writeOnly" : "closed";
  }
}

export function connect(...args: unknown[]): Socket {
  const normalized = normalizeArgs<SocketOptions>(args);
  const socket = new Socket(normalized[0]);
  if (normalized[0].timeout) socket.setTimeout(normalized[0].timeout);
  return socket.connect(normalized);
}
