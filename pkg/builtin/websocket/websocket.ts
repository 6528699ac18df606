import { close, connect, open, receive, release, send } from "ops:websocket";
import { utf8Length } from "natives";
import { Blob, blobOver, contentsOf } from "../blob/blob.ts";
import { defineHandlers, Event, type EventHandler, EventTarget, fire } from "../dom/event-target.ts";
import { DOMException } from "../dom/exception.ts";
import { bytesOf, defineConstants, defineInterface, isBufferSource, needArguments } from "../dom/interface.ts";
import { fieldsOf, flatten, Headers, type HeadersInit, token } from "../fetch/headers.ts";
import { CloseEvent, ErrorEvent, MessageEvent } from "../messaging/events.ts";
import { URL } from "../url/url.ts";

const State = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 };
/** The code for a connection that ended without a close frame. */
const abnormal = 1006;

type Protocols = string | Iterable<string>;
type Options = { protocols?: Protocols; headers?: HeadersInit };

function checkedURL(text: string): URL {
  const url = URL.parse(text);
  if (!url) throw new DOMException(`Invalid URL: ${text}`, "SyntaxError");
  if (/^https?:$/.test(url.protocol)) url.protocol = url.protocol.replace("http", "ws");
  if (!/^wss?:$/.test(url.protocol)) {
    throw new DOMException(`Expected a ws: or wss: URL, not ${url.protocol}`, "SyntaxError");
  }
  if (url.href.includes("#")) throw new DOMException("A WebSocket URL cannot have a fragment", "SyntaxError");
  return url;
}

function checkedProtocols(given: Protocols): string[] {
  const protocols = typeof given === "string" ? [given] : Array.from(given, String);
  const distinct = new Set(protocols.map((protocol) => protocol.toLowerCase()));
  if (distinct.size < protocols.length || !protocols.every((protocol) => token.test(protocol))) {
    throw new DOMException("Invalid Sec-WebSocket-Protocol value", "SyntaxError");
  }
  return protocols;
}

export class WebSocket extends EventTarget {
  declare onopen: EventHandler;
  declare onmessage: EventHandler;
  declare onerror: EventHandler;
  declare onclose: EventHandler;
  readonly #url: URL;
  readonly #handle: number;
  #state = State.CONNECTING;
  #protocol = "";
  #binaryType = "blob";
  #buffered = 0;
  /** close() came before the connection was open. */
  #abandoned = false;

  /** Throws PermissionDenied unless the host is granted. */
  constructor(...args: [url: string | URL, options?: Protocols | Options]) {
    needArguments(args.length, "url");
    super();
    const given = args[1] ?? [];
    const options: Options = typeof given === "string" || Symbol.iterator in given ? { protocols: given } : given;
    this.#url = checkedURL(`${args[0]}`);
    const headers = flatten(fieldsOf(new Headers(options.headers)));
    this.#handle = open(`http${this.#url.href.slice(2)}`, checkedProtocols(options.protocols ?? []), headers);
    void this.#run();
  }

  async #run(): Promise<void> {
    let ending: { code: number; reason: string; wasClean: boolean };
    let failure: Error | undefined;
    try {
      this.#protocol = await connect(this.#handle);
      if (this.#abandoned) throw new Error();
      this.#state = State.OPEN;
      fire(this, new Event("open"));
      ending = await this.#receiveAll();
    } catch (error) {
      failure = this.#abandoned ? new Error("Connection was closed before it was established.") : (error as Error);
      ending = { code: abnormal, reason: "", wasClean: false };
    }
    release(this.#handle);
    this.#state = State.CLOSED;
    if (failure) fire(this, new ErrorEvent("error", { error: failure, message: failure.message }));
    fire(this, new CloseEvent("close", ending));
  }

  async #receiveAll(): Promise<{ code: number; reason: string; wasClean: boolean }> {
    const origin = this.#url.origin;
    for (;;) {
      const { text, data: bytes, closeCode } = await receive(this.#handle);
      if (closeCode) return { code: closeCode, reason: text, wasClean: true };
      if (this.#state !== State.OPEN) continue;
      const data = !bytes ? text : this.#binaryType === "blob" ? blobOver(bytes, "") : bytes.buffer;
      fire(this, new MessageEvent("message", { data, origin }));
    }
  }

  get url(): string {
    return this.#url.href;
  }
  get readyState(): number {
    return this.#state;
  }
  get protocol(): string {
    return this.#protocol;
  }
  /** None is offered. */
  get extensions(): string {
    return "";
  }
  get bufferedAmount(): number {
    return this.#buffered;
  }
  get binaryType(): string {
    return this.#binaryType;
  }
  set binaryType(type: string) {
    if (type === "blob" || type === "arraybuffer") this.#binaryType = type;
  }

  send(...args: [data: unknown]): void {
    needArguments(args.length, "data");
    if (this.#state === State.CONNECTING) throw new DOMException("Sent before connected.", "InvalidStateError");
    if (this.#state !== State.OPEN) return;
    const given = args[0];
    const data =
      given instanceof Blob ? contentsOf(given) : isBufferSource(given) ? bytesOf(given, "data") : `${given}`;
    const size = typeof data === "string" ? utf8Length(data) : data.length;
    this.#buffered += size;
    void send(this.#handle, data, typeof data === "string").then(() => {
      this.#buffered -= size;
    });
  }

  close(code: number | undefined = undefined, reason = ""): void {
    const status = code === undefined ? undefined : Number(code);
    if (status !== undefined && status !== 1000 && !(status >= 3000 && status <= 4999)) {
      throw new DOMException("invalid code", "InvalidAccessError");
    }
    const size = utf8Length(`${reason}`);
    if (size > 123) throw new DOMException(`Reason must be less than 123 bytes; received ${size}`, "SyntaxError");
    if (this.#state >= State.CLOSING) return;
    this.#abandoned = this.#state === State.CONNECTING;
    this.#state = State.CLOSING;
    if (this.#abandoned) release(this.#handle);
    else void close(this.#handle, status ?? (size ? 1000 : 1005), `${reason}`);
  }
}

defineInterface(WebSocket, "WebSocket", ["url", "readyState", "protocol", "binaryType", "bufferedAmount"]);
defineConstants(WebSocket, State);
defineHandlers(WebSocket.prototype, "open", "message", "error", "close");
