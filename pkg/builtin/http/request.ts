import { Buffer } from "../buffer/buffer.ts";
import { getContext, nextTick, runInContext } from "../core/core.ts";
import { abortError, invalidArgType, nodeError, type Signal, validateNumber } from "../errors/errors.ts";
import net from "../net/node-net.ts";
import { Agent, type AgentOptions, type OnSocket, obtainSocket } from "./agent.ts";
import { Exchange } from "./exchange.ts";
import { validateHeaderName } from "./fields.ts";
import { entriesOf, type GivenFields } from "./head.ts";
import { connectionReset, type HttpSocket, type IncomingMessage } from "./incoming.ts";
import { headersSent, OutgoingMessage, withSocket } from "./outgoing.ts";

export interface RequestOptions extends AgentOptions {
  hostname?: string | null;
  method?: string | null;
  auth?: string | null;
  headers?: GivenFields;
  agent?: Agent | false | null;
  _defaultAgent?: Agent;
  createConnection?: (options: AgentOptions, callback: OnSocket) => HttpSocket | undefined;
  setHost?: boolean;
  setDefaultHeaders?: boolean;
  uniqueHeaders?: string[];
  maxHeaderSize?: number;
  insecureHTTPParser?: boolean;
  joinDuplicateHeaders?: boolean;
}

type Listener = (response: IncomingMessage) => void;
type Url = Record<"href" | "protocol" | "hostname" | "port" | "pathname" | "search" | "username" | "password", string>;

export const globals = { agent: new Agent({ keepAlive: true, scheduling: "lifo", timeout: 5000 }) };

function optionsOfUrl(url: Url): RequestOptions {
  const { protocol, hostname, port, pathname, search, username, password } = url;
  return {
    ...url,
    protocol,
    hostname: hostname.replace(/^\[(.*)\]$/, "$1"),
    path: pathname + search,
    ...(port !== "" && { port: Number(port) }),
    ...((username || password) && { auth: `${decodeURIComponent(username)}:${decodeURIComponent(password)}` }),
  };
}

/** Reads ([url], [options], [listener]). */
export function readRequestArgs(args: unknown[]): [RequestOptions, Listener | undefined] {
  let url = args[0] as Url & { path?: string; auth?: string };
  if (typeof url === "string") url = new (require("../url/url.ts") as typeof import("../url/url.ts")).URL(url);
  // The result of url.parse is a set of options already.
  const isUrl = Boolean(url?.href && url.protocol) && url.path === undefined && url.auth === undefined;
  const given = args[isUrl ? 1 : 0];
  const options = { ...(isUrl && optionsOfUrl(url)), ...(typeof given === "object" && given) };
  return [options, args.find((arg) => typeof arg === "function") as Listener | undefined];
}

function chooseAgent({ agent, createConnection, _defaultAgent = globals.agent }: RequestOptions): Agent | undefined {
  if (agent === false) return new (_defaultAgent.constructor as typeof Agent)();
  if (agent == null) return typeof createConnection === "function" ? undefined : _defaultAgent;
  if (typeof agent.addRequest === "function") return agent;
  throw invalidArgType("options.agent", ["Agent-like Object", "undefined", "false"], agent);
}

function optionalString(value: unknown, name: string): string | undefined {
  if (value == null || typeof value === "string") return value || undefined;
  throw invalidArgType(`options.${name}`, name === "method" ? "string" : ["string", "undefined", "null"], value);
}

export class ClientRequest extends OutgoingMessage {
  declare agent: Agent | undefined;
  declare timeout: number | undefined;
  method: string;
  path: string;
  host: string;
  protocol: string;
  maxHeaderSize: number | undefined;
  insecureHTTPParser: boolean | undefined;
  joinDuplicateHeaders: boolean | undefined;
  maxHeadersCount: number | null = null;
  res: IncomingMessage | null = null;
  aborted = false;
  reusedSocket = false;
  upgradeOrConnect = false;
  _context = getContext();

  constructor(...args: unknown[]) {
    super();
    const [{ signal, ...options }, listener] = readRequestArgs(args);
    const agent = chooseAgent(options);
    const standard = options._defaultAgent ?? globals.agent;
    const expected = agent?.protocol || standard.protocol;
    this.agent = agent;
    this.path = options.path ? `${options.path}` : "/";
    if (/[^\x21-\xff]/.test(this.path)) {
      throw nodeError(TypeError, "ERR_UNESCAPED_CHARACTERS", "Request path contains unescaped characters");
    }
    this.protocol = options.protocol || standard.protocol;
    if (this.protocol !== expected) {
      throw nodeError(
        TypeError,
        "ERR_INVALID_PROTOCOL",
        `Protocol "${this.protocol}" not supported. Expected "${expected}"`,
      );
    }
    const defaultPort = options.defaultPort || agent?.defaultPort;
    options.port ||= defaultPort || 80;
    this.host = optionalString(options.hostname, "hostname") ?? optionalString(options.host, "host") ?? "localhost";
    options.host = this.host;
    const method = optionalString(options.method, "method") ?? "GET";
    validateHeaderName(method, "Method");
    this.method = method.toUpperCase();
    if (options.timeout !== undefined) {
      validateNumber(options.timeout, "timeout", 0);
      this.timeout = options.timeout;
    }
    this.maxHeaderSize = options.maxHeaderSize;
    this.insecureHTTPParser = options.insecureHTTPParser;
    this.joinDuplicateHeaders = options.joinDuplicateHeaders;
    this._uniqueHeaders = options.uniqueHeaders?.map((name) => name.toLowerCase());
    this.useChunkedEncodingByDefault = !/^(?:GET|HEAD|DELETE|OPTIONS|TRACE|CONNECT)$/.test(this.method);
    this.shouldKeepAlive = agent !== undefined && (agent.keepAlive || Number.isFinite(agent.maxSockets));
    if (listener) this.once("response", listener);
    setFields(this, options, Number(options.port) === defaultPort);
    if (signal) destroyOnAbort(this, signal);

    if (agent) {
      agent.addRequest(this, options);
    } else {
      const create = options.createConnection ?? net.createConnection;
      obtainSocket(
        (callback) => create({ ...options, path: options.socketPath }, callback),
        (error, socket) => this.onSocket(socket, error),
      );
    }
  }

  override _implicitHeader(): void {
    if (this._header) throw headersSent("render");
    this._storeHeader(`${this.method} ${this.path} HTTP/1.1\r\n`);
  }

  /** An agent calls this with the request's socket, or with why there is none. */
  onSocket(socket: HttpSocket | undefined, error?: Error | null): void {
    // The socket can fail before the tick in which the exchange starts to listen.
    let failure = error;
    const early = (cause: Error) => {
      failure = cause;
    };
    socket?.on("error", early);
    const start = (): undefined => {
      socket?.removeListener("error", early);
      if (socket && !failure && !this.destroyed) return void new Exchange(this, socket);
      this.destroyed = true;
      if (this.agent && !failure) socket?.emit("free");
      else socket?.destroy();
      failure ??= this._errored ?? (this.aborted ? null : connectionReset("socket hang up"));
      if (failure) this.emit("error", failure);
      this._emitClose();
    };
    runInContext(this._context, () => nextTick(start), undefined, []);
  }

  abort(): void {
    if (!this.aborted) nextTick(() => this.emit("abort"));
    this.aborted = true;
    this.destroy();
  }

  override destroy(error?: Error): this {
    if (this.destroyed) return this;
    this.destroyed = true;
    this._errored = error ?? null;
    this.res?._dump();
    this.socket?.destroy(error);
    return this;
  }

  override setTimeout(milliseconds: number, callback?: () => void): this {
    if (this.res?.readableEnded) return this;
    validateNumber(milliseconds, "msecs", 0);
    if (callback) this.once("timeout", callback);
    whenConnected(this, (socket) => socket.setTimeout(milliseconds));
    return this;
  }

  clearTimeout(callback?: () => void): void {
    this.setTimeout(0, callback);
  }

  setNoDelay(enable?: boolean): void {
    whenConnected(this, (socket) => socket.setNoDelay(enable));
  }

  setSocketKeepAlive(enable?: boolean, initialDelay?: number): void {
    whenConnected(this, (socket) => socket.setKeepAlive(enable, initialDelay));
  }
}

function whenConnected(request: ClientRequest, use: (socket: HttpSocket) => void): void {
  withSocket(request, (socket) => (socket.connecting ? socket.once("connect", () => use(socket)) : use(socket)));
}

function setFields(request: ClientRequest, options: RequestOptions, onDefaultPort: boolean): void {
  const { headers, auth, setDefaultHeaders = true, setHost = setDefaultHeaders } = options;
  request._removedConnection = request._removedContLen = request._removedTE = !setDefaultHeaders;
  if (Array.isArray(headers)) {
    request._storeHeader(`${request.method} ${request.path} HTTP/1.1\r\n`, headers);
    return;
  }
  for (const [name, value] of entriesOf(headers)) request.setHeader(name, value);
  if (setHost && !request.getHeader("host")) {
    const host = /^[^[].*:.*:|^::/.test(request.host) ? `[${request.host}]` : request.host;
    request.setHeader("Host", onDefaultPort ? host : `${host}:${options.port}`);
  }
  if (auth && !request.getHeader("authorization")) {
    request.setHeader("Authorization", `Basic ${Buffer.from(auth).toString("base64")}`);
  }
  if (request.getHeader("expect")) request._implicitHeader();
}

function destroyOnAbort(request: ClientRequest, signal: Signal): undefined {
  const abort = () => void request.destroy(abortError(signal.reason));
  if (signal.aborted) return abort();
  signal.addEventListener("abort", abort, { once: true });
  request.once("close", () => signal.removeEventListener("abort", abort));
}
