// A client's use of one socket for one request and its response.

import type { Buffer } from "../buffer/buffer.ts";
import { getContext, nextTick } from "../core/core.ts";
import { connectionReset, type HttpSocket, IncomingMessage } from "./incoming.ts";
import { type Head, Parser, type Sink } from "./parser.ts";
import type { ClientRequest } from "./request.ts";

export class Exchange implements Sink {
  #request: ClientRequest;
  #socket: HttpSocket;
  #parser: Parser;
  /** Stays unset through interim responses. */
  #response: IncomingMessage | undefined;
  #sent = false;
  #timedOut = false;
  #listeners = Object.entries({
    data: (data: Buffer) => this.#onData(data),
    end: () => this.#onEnd(),
    close: () => this.#onClose(),
    error: (error: Error) => this.#fail(error),
    drain: () => this.#request._drained(),
    timeout: () => this.#onTimeout(),
  });

  constructor(request: ClientRequest, socket: HttpSocket) {
    this.#request = socket._httpMessage = request;
    this.#socket = request.socket = socket;
    this.#parser = new Parser(this, false, request.maxHeaderSize, request.insecureHTTPParser);
    const connection = socket._handle?.connection;
    if (connection) connection.context = getContext();
    for (const [event, listener] of this.#listeners) socket.on(event, listener);
    request.once("finish", () => {
      this.#sent = true;
      this.#releaseIfDone();
    });
    if (request.timeout !== undefined && !request.agent) socket.setTimeout?.(request.timeout);
    request.emit("socket", socket);
    request._flush();
  }

  #onData(data: Buffer): void {
    const used = this.#parser.feed(data);
    const { error } = this.#parser;
    if (error) {
      this.#socket.destroy();
      this.#fail(Object.assign(error, { bytesParsed: used, rawPacket: data }));
    } else if (this.#response?.upgrade) {
      this.#handOver(this.#response, data.subarray(used));
    } else if (used < data.length) {
      // More than was asked for: the next request must not take it for its answer.
      this.#request.shouldKeepAlive = false;
    }
  }

  head(head: Head): boolean {
    const request = this.#request;
    const response = new IncomingMessage(this.#socket);
    response._takeHead(head, request.joinDuplicateHeaders);
    if (request.maxHeadersCount) response.rawHeaders.splice(request.maxHeadersCount * 2);
    response.upgrade ||= request.method === "CONNECT";
    const status = head.statusCode as number;
    if (!response.upgrade && status < 200 && status !== 101) {
      if (status === 100) request.emit("continue");
      const { statusCode, statusMessage, httpVersion, httpVersionMajor, httpVersionMinor, headers, rawHeaders } =
        response;
      const information = {
        statusCode,
        statusMessage,
        httpVersion,
        httpVersionMajor,
        httpVersionMinor,
        headers,
        rawHeaders,
      };
      request.emit("information", information);
      return false;
    }
    this.#response = request.res = response;
    response.req = request;
    if (response.upgrade) {
      this.#parser.stop();
      return false;
    }
    request.shouldKeepAlive &&= head.keepAlive;
    response.on("end", () => this.#releaseIfDone());
    if (request.aborted || !request.emit("response", response)) response._dump();
    return request.method !== "HEAD";
  }

  body(data: Buffer): void {
    this.#response?._takeBody(data);
  }

  end(trailers: string[]): void {
    if (!this.#response) return;
    this.#parser.stop();
    this.#response._takeEnd(trailers);
  }

  #detach(): void {
    for (const [event, listener] of this.#listeners) this.#socket.removeListener(event, listener);
  }

  #releaseIfDone(): void {
    const [request, response, socket] = [this.#request, this.#response, this.#socket];
    if (!response?.readableEnded || request.destroyed) return;
    if (!request.shouldKeepAlive) {
      if (!socket.writable) return;
      if (socket.destroySoon) socket.destroySoon();
      else socket.end();
    } else if (this.#sent && !socket.destroyed) {
      // From here on, destroying the request or the response must leave the socket to its next user.
      request.destroyed = true;
      response.socket = null as never;
      nextTick(() => {
        this.#detach();
        request._emitClose();
        socket.emit("free");
      });
    }
  }

  #handOver(response: IncomingMessage, rest: Uint8Array): void {
    const [request, socket] = [this.#request, this.#socket];
    const event = request.method === "CONNECT" ? "connect" : "upgrade";
    response._takeEnd([]);
    if (request.listenerCount(event) === 0) {
      socket.destroy();
      return;
    }
    this.#detach();
    request.upgradeOrConnect = true;
    socket.emit("agentRemove");
    socket._httpMessage = null;
    socket.readableFlowing = null;
    request.emit(event, response, socket, rest);
    request._emitClose();
  }

  #fail(error: Error): void {
    this.#socket._hadError = true;
    this.#parser.stop();
    this.#request.emit("error", error);
  }

  #hangUp(): void {
    if (!this.#response && !this.#socket._hadError) this.#fail(connectionReset("socket hang up"));
  }

  #onEnd(): void {
    this.#parser.finish();
    this.#socket.destroy();
    this.#hangUp();
  }

  #onClose(): void {
    const response = this.#response;
    this.#request.destroyed = true;
    this.#parser.finish();
    this.#hangUp();
    if (response && !response.complete) response.destroy(connectionReset("aborted"));
    this.#request._emitClose();
  }

  #onTimeout(): void {
    if (!this.#timedOut) this.#request.emit("timeout");
    this.#timedOut = true;
    this.#response?.emit("timeout");
  }
}
