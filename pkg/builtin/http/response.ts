import { nodeError, validateObject } from "../errors/errors.ts";
import type { Callback } from "../stream/node-stream.ts";
import { forbiddenInValue } from "./fields.ts";
import { checked, entriesOf, type FieldValue, type GivenFields } from "./head.ts";
import type { HttpSocket, IncomingMessage } from "./incoming.ts";
import { headersSent, OutgoingMessage, outFields } from "./outgoing.ts";
import { STATUS_CODES } from "./registry.ts";

function onSocketClose(this: HttpSocket): void {
  this._httpMessage?._emitClose();
}

export class ServerResponse extends OutgoingMessage {
  declare statusCode: number;
  declare statusMessage: string | undefined;
  req: IncomingMessage;
  _sent100 = false;
  _expect_continue = false;

  constructor(request: IncomingMessage, options?: { rejectNonStandardBodyWrites?: boolean | undefined }) {
    super();
    this.req = request;
    this.sendDate = true;
    this._hasBody = request.method !== "HEAD";
    this._rejectBody = options?.rejectNonStandardBodyWrites === true;
    if ((request.httpVersionMajor as number) < 1 || (request.httpVersionMinor as number) < 1) {
      this.useChunkedEncodingByDefault = /\bchunked\b/i.test(`${request.headers?.te}`);
      this.shouldKeepAlive = false;
    }
  }

  assignSocket(socket: HttpSocket): void {
    if (socket._httpMessage) {
      throw nodeError(Error, "ERR_HTTP_SOCKET_ASSIGNED", "ServerResponse has an already assigned socket");
    }
    socket._httpMessage = this;
    socket.on("close", onSocketClose);
    this.socket = socket;
    this.emit("socket", socket);
    this._flush();
  }

  detachSocket(socket: HttpSocket): void {
    socket.removeListener("close", onSocketClose);
    socket._httpMessage = this.socket = null;
  }

  writeContinue(callback?: Callback): void {
    this._writeRaw("HTTP/1.1 100 Continue\r\n\r\n", "latin1", callback);
    this._sent100 = true;
  }

  writeProcessing(callback?: Callback): void {
    this._writeRaw("HTTP/1.1 102 Processing\r\n\r\n", "latin1", callback);
  }

  writeEarlyHints(hints: Record<string, FieldValue>, callback?: Callback): void {
    validateObject(hints, "hints");
    const { link, ...others } = hints;
    const links = [link ?? []].flat().join(", ");
    if (links === "") return;
    const lines = checked(entriesOf({ Link: links, ...others })).map(([name, value]) => `${name}: ${value}\r\n`);
    this._writeRaw(`HTTP/1.1 103 Early Hints\r\n${lines.join("")}\r\n`, "latin1", callback);
  }

  override _implicitHeader(): void {
    this.writeHead(this.statusCode);
  }

  writeHead(status: number, reason?: string | GivenFields | null, given?: GivenFields | null): this {
    if (this._header) throw headersSent("write");
    const code = status | 0;
    if (code < 100 || code > 999)
      throw nodeError(RangeError, "ERR_HTTP_INVALID_STATUS_CODE", `Invalid status code: ${status}`);
    let fields = given;
    if (typeof reason === "string") {
      this.statusMessage = reason;
    } else {
      this.statusMessage ||= STATUS_CODES[code] ?? "unknown";
      fields ??= reason;
    }
    this.statusCode = code;
    if (fields && this[outFields]) {
      const entries = entriesOf(fields).filter(([name]) => name);
      // Only a list can name a field twice.
      if (Array.isArray(fields)) for (const [name] of entries) this.removeHeader(name);
      for (const [name, value] of entries) this[Array.isArray(fields) ? "appendHeader" : "setHeader"](name, value);
      fields = null;
    }
    if (forbiddenInValue.test(this.statusMessage)) {
      throw nodeError(TypeError, "ERR_INVALID_CHAR", "Invalid character in statusMessage");
    }
    if (code === 204 || code === 304 || code < 200) this._hasBody = false;
    // The client may send the body anyway, or not, so nothing after it could be parsed.
    if (this._expect_continue && !this._sent100) this.shouldKeepAlive = false;
    this._storeHeader(`HTTP/1.1 ${code} ${this.statusMessage}\r\n`, fields);
    return this;
  }
}

ServerResponse.prototype.statusCode = 200;
ServerResponse.prototype.statusMessage = undefined;
