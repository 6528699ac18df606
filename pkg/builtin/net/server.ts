import * as ops from "ops:net";
import { nextTick, whenDone } from "../core/core.ts";
import {
  invalidArgType,
  invalidArgValue,
  nodeError,
  notSupported,
  type Signal,
  validateAbortSignal,
} from "../errors/errors.ts";
import { adoptable } from "../events/callable.ts";
import { EventEmitter } from "../events/emitter.ts";
import type { Callback } from "../stream/node-stream.ts";
import { isIP, normalizeArgs, toPort } from "./address.ts";
import type { BlockList } from "./block-list.ts";
import { Connection } from "./link.ts";
import { Listener } from "./listener.ts";
import { Socket } from "./socket.ts";

export interface ServerOptions {
  allowHalfOpen?: boolean | undefined;
  pauseOnConnect?: boolean | undefined;
  noDelay?: boolean | undefined;
  keepAlive?: boolean | undefined;
  keepAliveInitialDelay?: number | undefined;
  highWaterMark?: number | undefined;
  blockList?: BlockList | undefined;
}

interface ListenOptions {
  port?: number | string | null;
  host?: string;
  path?: string;
  fd?: number;
  ipv6Only?: boolean;
  reusePort?: boolean;
  signal?: Signal;
}

function targetOf(options: ListenOptions): ops.TargetIn {
  const { port, host, path } = options;
  if (options.fd !== undefined) throw notSupported("Listening on a file descriptor");
  if (typeof port === "number" || typeof port === "string" || ("port" in options && port == null && !path)) {
    const family = options.ipv6Only ? 6 : 0;
    return { host: host || "", port: toPort(port ?? 0, "options.port"), family, reusePort: !!options.reusePort };
  }
  if (typeof path === "string" && path !== "") return { path };
  const reason = "port" in options || "path" in options ? "is invalid" : 'must have the property "port" or "path"';
  throw invalidArgValue("options", options, reason);
}

export class Server extends adoptable(EventEmitter) {
  declare maxConnections: number | undefined;
  allowHalfOpen: boolean;
  pauseOnConnect: boolean;
  noDelay: boolean;
  keepAlive: boolean;
  keepAliveInitialDelay: number;
  highWaterMark: number | undefined;
  blockList: BlockList | undefined;
  _handle: Listener | null = null;
  _connections = 0;

  #path: string | undefined;
  #referenced = true;
  /** Tells a listen whose host was still being looked up that the server has been closed since. */
  #attempt = 0;

  constructor(first?: ServerOptions | ((socket: Socket) => void) | null, listener?: (socket: Socket) => void) {
    super();
    const [options, onConnection] = typeof first === "function" ? [{}, first] : [first ?? {}, listener];
    if (typeof options !== "object") throw invalidArgType("options", "Object", options);
    this.allowHalfOpen = options.allowHalfOpen ?? false;
    this.pauseOnConnect = Boolean(options.pauseOnConnect);
    this.noDelay = Boolean(options.noDelay);
    this.keepAlive = Boolean(options.keepAlive);
    this.keepAliveInitialDelay = options.keepAliveInitialDelay ?? 0;
    this.highWaterMark = options.highWaterMark;
    this.blockList = options.blockList;
    if (typeof onConnection === "function") this.on("connection", onConnection);
  }

  get listening(): boolean {
    return this._handle !== null;
  }

  listen(...args: unknown[]): this {
    if (this._handle) {
      throw nodeError(
        Error,
        "ERR_SERVER_ALREADY_LISTEN",
        "Listen method has been called more than once without closing.",
      );
    }
    const [options, listener] = normalizeArgs<ListenOptions>(typeof args[0] === "function" ? [0, ...args] : args);
    const target = targetOf(options);
    if (listener) this.once("listening", listener);
    const { signal } = options;
    validateAbortSignal(signal, "options.signal");
    if (signal?.aborted) nextTick(() => this.close());
    else signal?.addEventListener("abort", () => this._handle && this.close(), { once: true });

    const attempt = ++this.#attempt;
    const settle = (error: unknown, opened?: ops.Opened): void => {
      if (attempt !== this.#attempt) {
        if (opened) ops.close(opened.handle, false);
        return;
      }
      if (!opened) {
        nextTick(() => this.emit("error", error));
        return;
      }
      this._handle = new Listener(opened, (failure, client) =>
        client ? this.#admit(client) : this.emit("error", failure),
      );
      this._handle.setReferenced(this.#referenced);
      this.#path = target.path;
      nextTick(() => attempt === this.#attempt && this.emit("listening"));
    };
    const listenNow = (): void => {
      try {
        settle(null, ops.listenSync(target));
      } catch (error) {
        settle(error);
      }
    };
    // Callers such as supertest read address() straight after a listen with no host.
    if (!target.host) listenNow();
    else if (isIP(target.host)) nextTick(() => attempt === this.#attempt && listenNow());
    else whenDone(ops.listen(target), settle);
    return this;
  }

  #admit(opened: ops.Opened): void {
    const { local, remote } = opened;
    const full = this.maxConnections != null && this._connections >= this.maxConnections;
    if (full || (remote.family && this.blockList?.check(remote.address, remote.family))) {
      ops.close(opened.handle, false);
      if (!full) return;
      this.emit("drop", {
        localAddress: local.address,
        localPort: local.port,
        localFamily: local.family,
        remoteAddress: remote.address,
        remotePort: remote.port,
        remoteFamily: remote.family,
      });
      return;
    }
    const socket = new Socket(this);
    if (this.pauseOnConnect) socket.pause();
    socket._attach(new Connection(opened));
    socket.server = socket._server = this;
    this._connections++;
    this.emit("connection", socket);
  }

  /** One of the connections has closed. */
  _release(): void {
    this._connections--;
    this.#closeIfDrained();
  }

  #closeIfDrained(): void {
    if (!this._handle && this._connections === 0) nextTick(() => this.emit("close"));
  }

  address(): ops.Endpoint | string | null {
    return this._handle && (this.#path ?? { ...this._handle.local });
  }

  close(callback?: Callback): this {
    this.#attempt++;
    const listener = this._handle;
    if (typeof callback === "function") {
      const notRunning = () => callback(nodeError(Error, "ERR_SERVER_NOT_RUNNING", "Server is not running."));
      this.once("close", listener ? callback : notRunning);
    }
    listener?.close();
    this._handle = null;
    this.#closeIfDrained();
    return this;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (this._handle) await new Promise((resolve) => this.close(resolve));
  }

  getConnections(callback: (error: Error | null, count: number) => void): this {
    nextTick(callback, null, this._connections);
    return this;
  }

  ref(): this {
    this.#referenced = true;
    this._handle?.setReferenced(true);
    return this;
  }

  unref(): this {
    this.#referenced = false;
    this._handle?.setReferenced(false);
    return this;
  }
}
