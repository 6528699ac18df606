import { outOfRange, validateInteger, validateObject } from "../errors/errors.ts";
import type { Server as NetServer, ServerOptions } from "../net/server.ts";
import type { Callback } from "../stream/node-stream.ts";
import { clearInterval, setInterval, type Timeout } from "../timers/timers.ts";
import { type HttpSocket, IncomingMessage } from "./incoming.ts";
import { ServerResponse } from "./response.ts";
import { ServerConnection } from "./server-connection.ts";

type Duration =
  "requestTimeout" | "headersTimeout" | "keepAliveTimeout" | "keepAliveTimeoutBuffer" | "connectionsCheckingInterval";

interface Options extends ServerOptions, Partial<Record<Duration, number>> {
  IncomingMessage?: typeof IncomingMessage;
  ServerResponse?: typeof ServerResponse;
  maxHeaderSize?: number;
  insecureHTTPParser?: boolean;
  requireHostHeader?: boolean;
  joinDuplicateHeaders?: boolean;
  rejectNonStandardBodyWrites?: boolean;
  uniqueHeaders?: string[];
  shouldUpgradeCallback?: (request: IncomingMessage) => boolean;
}

type Handler = (request: IncomingMessage, response: ServerResponse) => void;
export type ServerArgs = [first?: Options | Handler | null, handler?: Handler];
export type HttpServer = InstanceType<ReturnType<typeof serverOver>>;

function duration(options: Options, name: Duration, standard: number): number {
  const value = options[name] ?? standard;
  validateInteger(value, name, 0);
  return value;
}

function hasUpgradeListener(this: NetServer): boolean {
  return this.listenerCount("upgrade") > 0;
}

export function connectionListener(this: HttpServer, socket: HttpSocket): void {
  new ServerConnection(this, socket);
}

/** The HTTP server class on a transport's, which announces clients by `event` and takes `defaults` as options. */
export function serverOver(Transport: typeof NetServer, event: string, defaults: object) {
  return class extends Transport {
    timeout = 0;
    maxHeadersCount: number | null = null;
    maxRequestsPerSocket = 0;
    httpAllowHalfOpen = false;
    requestTimeout: number;
    headersTimeout: number;
    keepAliveTimeout: number;
    keepAliveTimeoutBuffer: number;
    connectionsCheckingInterval: number;
    maxHeaderSize: number | undefined;
    insecureHTTPParser: boolean | undefined;
    requireHostHeader: boolean;
    joinDuplicateHeaders: boolean | undefined;
    rejectNonStandardBodyWrites: boolean;
    shouldUpgradeCallback: (request: IncomingMessage) => boolean;
    _IncomingMessage: typeof IncomingMessage;
    _ServerResponse: typeof ServerResponse;
    _uniqueHeaders: string[] | undefined;
    _clients = new Set<ServerConnection>();
    _checker: Timeout | undefined;

    constructor(...[first, second]: ServerArgs) {
      const [options, handler]: [Options, Handler?] = typeof first === "function" ? [{}, first] : [first ?? {}, second];
      validateObject(options, "options");
      super({ noDelay: true, ...defaults, ...options });
      this.requestTimeout = duration(options, "requestTimeout", 300_000);
      this.headersTimeout = duration(options, "headersTimeout", Math.min(60_000, this.requestTimeout));
      if (this.requestTimeout > 0 && this.headersTimeout > this.requestTimeout) {
        throw outOfRange("headersTimeout", "<= requestTimeout", this.headersTimeout);
      }
      this.keepAliveTimeout = duration(options, "keepAliveTimeout", 5000);
      this.keepAliveTimeoutBuffer = duration(options, "keepAliveTimeoutBuffer", 1000);
      this.connectionsCheckingInterval = duration(options, "connectionsCheckingInterval", 30_000);
      if (options.maxHeaderSize !== undefined) validateInteger(options.maxHeaderSize, "maxHeaderSize", 0);
      this.maxHeaderSize = options.maxHeaderSize;
      this.insecureHTTPParser = options.insecureHTTPParser;
      this.requireHostHeader = options.requireHostHeader ?? true;
      this.joinDuplicateHeaders = options.joinDuplicateHeaders;
      this.rejectNonStandardBodyWrites = options.rejectNonStandardBodyWrites ?? false;
      this.shouldUpgradeCallback = options.shouldUpgradeCallback ?? hasUpgradeListener;
      this._IncomingMessage = options.IncomingMessage ?? IncomingMessage;
      this._ServerResponse = options.ServerResponse ?? ServerResponse;
      this._uniqueHeaders = options.uniqueHeaders?.map((name) => name.toLowerCase());
      if (handler) this.on("request", handler);
      this.on(event, connectionListener);
      this.on("listening", () => {
        clearInterval(this._checker);
        const check = () => this._clients.forEach((client) => void client.checkDeadlines());
        this._checker = setInterval(check, this.connectionsCheckingInterval).unref();
      });
    }

    setTimeout(milliseconds: number, callback?: (socket: HttpSocket) => void): this {
      this.timeout = milliseconds;
      return callback ? this.on("timeout", callback) : this;
    }

    override close(callback?: Callback): this {
      this.closeIdleConnections();
      clearInterval(this._checker);
      return super.close(callback);
    }

    closeAllConnections(): void {
      for (const client of this._clients) client.socket.destroy();
    }

    closeIdleConnections(): void {
      for (const client of this._clients) if (client.idle) client.socket.destroy();
    }
  };
}
