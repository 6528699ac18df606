// One client of a server: its requests in, and its responses out in the same order.

import { now } from "natives";
import type { Buffer } from "../buffer/buffer.ts";
import { nextTick } from "../core/core.ts";
import { nodeError } from "../errors/errors.ts";
import { connectionReset, type HttpSocket, type IncomingMessage } from "./incoming.ts";
import { type Head, Parser, type Sink } from "./parser.ts";
import { STATUS_CODES } from "./registry.ts";
import type { ServerResponse } from "./response.ts";
import type { HttpServer } from "./server.ts";

/** Reading stops while this many responses wait their turn. */
const maxPipelined = 256;

function statusFor(code: string | undefined): number {
  if (code === "HPE_HEADER_OVERFLOW") return 431;
  if (code === "HPE_CHUNK_EXTENSIONS_OVERFLOW") return 413;
  return code === "ERR_HTTP_REQUEST_TIMEOUT" ? 408 : 400;
}

export class ServerConnection implements Sink {
  readonly socket: HttpSocket;
  #server: HttpServer;
  #parser: Parser;
  /** The request that is being received. */
  #request: IncomingMessage | undefined;
  /** The responses that have not finished. The first has the socket. */
  #responses: ServerResponse[] = [];
  #count = 0;
  /** When the request that is being received began, or 0 between requests. */
  #began = now();
  #inKeepAlive = false;
  #failed = false;
  #listeners = Object.entries({
    data: (data: Buffer) => this.#onData(data),
    end: () => this.#onEnd(),
    close: () => this.#onClose(),
    error: (error: Error) => this.#onError(error),
    drain: () => this.#onDrain(),
    timeout: () => this.#onTimeout(),
  });

  constructor(server: HttpServer, socket: HttpSocket) {
    this.#server = socket.server = server;
    this.socket = socket;
    this.#parser = new Parser(this, true, server.maxHeaderSize, server.insecureHTTPParser);
    server._clients.add(this);
    socket._handle?.connection?.setResting(true);
    if (server.timeout) socket.setTimeout?.(server.timeout);
    for (const [event, listener] of this.#listeners) socket.on(event, listener);
  }

  get idle(): boolean {
    return this.#parser.idle && this.#responses.every((response) => response.finished && response.writableLength === 0);
  }

  /** Fails a request that is taking too long to arrive. */
  checkDeadlines(): void {
    const { headersTimeout, requestTimeout } = this.#server;
    const age = this.#began && now() - this.#began;
    if (
      (requestTimeout > 0 && age > requestTimeout) ||
      (!this.#request && headersTimeout > 0 && age > headersTimeout)
    ) {
      this.#onError(nodeError(Error, "ERR_HTTP_REQUEST_TIMEOUT", "Request timeout"));
    }
  }

  #onData(data: Buffer): void {
    if (this.#failed) return;
    this.socket._handle?.connection?.setResting(false);
    const used = this.#parser.feed(data);
    const { error } = this.#parser;
    if (error) this.#onError(Object.assign(error, { bytesParsed: used, rawPacket: data }));
    else if (this.#request?.upgrade) this.#handOver(this.#request, data.subarray(used));
    else if (!this.#parser.idle) this.#began ||= now();
  }

  head(head: Head): boolean {
    const server = this.#server;
    const request = new server._IncomingMessage(this.socket);
    request._takeHead(head, server.joinDuplicateHeaders);
    if (server.maxHeadersCount) request.rawHeaders.splice(server.maxHeadersCount * 2);
    this.#request = request;
    if (this.#inKeepAlive) this.socket.setTimeout(server.timeout || 0);
    this.#inKeepAlive = false;
    request.upgrade &&= request.method === "CONNECT" || Boolean(server.shouldUpgradeCallback(request));
    if (request.upgrade) this.#parser.stop();
    else this.#dispatch(request, this.#newResponse(request, head.keepAlive));
    return true;
  }

  body(data: Buffer): void {
    this.#request?._takeBody(data);
  }

  end(trailers: string[]): void {
    const request = this.#request;
    this.#request = undefined;
    this.#began = 0;
    request?._takeEnd(trailers);
  }

  #newResponse(request: IncomingMessage, keepAlive: boolean): ServerResponse {
    const [server, socket] = [this.#server, this.socket];
    const response = new server._ServerResponse(request, server);
    response.shouldKeepAlive = keepAlive;
    response._keepAliveTimeout = server.keepAliveTimeout;
    response._maxRequestsPerSocket = server.maxRequestsPerSocket;
    response._uniqueHeaders = server._uniqueHeaders;
    if (this.#responses.push(response) === 1) response.assignSocket(socket);
    if (this.#responses.length > maxPipelined) {
      socket._paused = true;
      socket.pause();
    }
    response.on("finish", () => this.#onFinish(request, response));
    return response;
  }

  #dispatch(request: IncomingMessage, response: ServerResponse): void {
    const server = this.#server;
    let event = "request";
    let refusal = 0;
    if (request.httpVersion === "1.1") {
      const { host, expect } = request.headers;
      const limit = server.maxRequestsPerSocket;
      response.maxRequestsOnConnectionReached = limit > 0 && ++this.#count >= limit;
      if (host === undefined && server.requireHostHeader) {
        refusal = 400;
        response.setHeader("Connection", "close");
      } else if (limit > 0 && this.#count > limit) {
        refusal = 503;
        server.emit("dropRequest", request, this.socket);
      } else if (expect !== undefined && /\b100-continue\b/i.test(`${expect}`)) {
        response._expect_continue = true;
        if (server.listenerCount("checkContinue") > 0) event = "checkContinue";
        else response.writeContinue();
      } else if (expect !== undefined) {
        if (server.listenerCount("checkExpectation") > 0) event = "checkExpectation";
        else refusal = 417;
      }
    }
    if (refusal) response.writeHead(refusal).end();
    else server.emit(event, request, response);
  }

  #onFinish(request: IncomingMessage, response: ServerResponse): void {
    if (this.#responses[0] !== response) return;
    const [server, socket] = [this.#server, this.socket];
    this.#responses.shift();
    if (!request._consuming) request._dump();
    response.detachSocket(socket);
    nextTick(() => response._emitClose());
    if (response._last) {
      if (socket.destroySoon) socket.destroySoon();
      else socket.end();
    } else if (this.#responses.length > 0) {
      this.#responses[0].assignSocket(socket);
    } else if (server.keepAliveTimeout && typeof socket.setTimeout === "function") {
      socket.setTimeout(server.keepAliveTimeout + server.keepAliveTimeoutBuffer);
      this.#inKeepAlive = true;
      socket._handle?.connection?.setResting(this.#parser.idle);
    }
    if (socket._paused && this.#responses.length <= maxPipelined / 2) {
      socket._paused = false;
      socket.resume();
    }
  }

  #handOver(request: IncomingMessage, rest: Uint8Array): void {
    const socket = this.socket;
    for (const [event, listener] of this.#listeners) socket.removeListener(event, listener);
    this.#server._clients.delete(this);
    request._takeEnd([]);
    socket.readableFlowing = null;
    if (!this.#server.emit(request.method === "CONNECT" ? "connect" : "upgrade", request, socket, rest))
      socket.destroy();
  }

  #onEnd(): void {
    if (this.#failed) return;
    this.#parser.finish();
    const last = this.#responses.at(-1);
    if (this.#parser.error) this.#onError(this.#parser.error);
    else if (this.#server.httpAllowHalfOpen && last) last._last = true;
    else this.socket.end();
  }

  #onClose(): void {
    this.#server._clients.delete(this);
    this.#parser.stop();
    for (const response of this.#responses.splice(0)) {
      response.req.destroy(connectionReset("aborted"));
      if (!response.socket) nextTick(() => response._emitClose());
    }
  }

  #onError(error: Error & { code?: string }): void {
    if (this.#failed) return;
    this.#failed = true;
    const socket = this.socket;
    if (this.#server.emit("clientError", error, socket)) return;
    if (socket.writable && !socket._httpMessage?._headerSent) {
      const status = statusFor(error.code);
      socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`);
    }
    socket.destroy(error);
  }

  #onDrain(): void {
    this.socket._httpMessage?._drained();
  }

  #onTimeout(): void {
    const socket = this.socket;
    const heard = [this.#request, socket._httpMessage, this.#server].map((each) => each?.emit("timeout", socket));
    if (!heard.includes(true)) socket.destroy();
  }
}
