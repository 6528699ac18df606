// The pool of a client's connections. Proxy and keep-alive agents subclass it, so its methods are Node's.

import { getContext, runInContext } from "../core/core.ts";
import { validateNumber, validateOneOf } from "../errors/errors.ts";
import { adoptable } from "../events/callable.ts";
import { EventEmitter } from "../events/emitter.ts";
import { isIP } from "../net/address.ts";
import net from "../net/node-net.ts";
import type { TlsOptions } from "../net/tls-socket.ts";
import type { HttpSocket } from "./incoming.ts";
import type { ClientRequest } from "./request.ts";

export interface AgentOptions extends TlsOptions {
  socketPath?: string | undefined;
  defaultPort?: number | undefined;
  protocol?: string | undefined;
  keepAliveMsecs?: number;
  agentKeepAliveTimeoutBuffer?: number;
  maxSockets?: number;
  maxFreeSockets?: number;
  maxTotalSockets?: number;
  scheduling?: string;
}

export type OnSocket = (error: Error | null, socket?: HttpSocket) => void;
type Lists<T> = Record<string, T[] | undefined>;

function add<T>(lists: Lists<T>, name: string, item: T): void {
  lists[name] ??= [];
  lists[name].push(item);
}

function remove<T>(lists: Lists<T>, name: string, item: T): void {
  const list = lists[name];
  const at = list?.indexOf(item) ?? -1;
  if (at < 0) return;
  if (list?.length === 1) delete lists[name];
  else list?.splice(at, 1);
}

function serverNameOf(request: ClientRequest, host: string | null | undefined): string {
  const authority = `${request.getHeader("host") ?? host ?? ""}`;
  const colon = authority.indexOf(":");
  const name = colon < 0 ? authority : authority.slice(0, colon);
  return name[0] === "[" || isIP(name) ? "" : name;
}

function connectionOptions(agent: Agent, request: ClientRequest, given: AgentOptions): AgentOptions {
  const options = { ...given, ...agent.options };
  if (options.socketPath) options.path = options.socketPath;
  options.servername ??= serverNameOf(request, options.host);
  return options;
}

/** Calls a createConnection, which may return its socket, pass it to the callback, or both. */
export function obtainSocket(create: (callback: OnSocket) => HttpSocket | undefined, done: OnSocket): void {
  let called = false;
  const once: OnSocket = (error, socket) => {
    if (called) return;
    called = true;
    done(error, socket);
  };
  const socket = create(once);
  if (socket) once(null, socket);
}

function discardOnError(this: HttpSocket): void {
  this.destroy();
  this.emit("agentRemove");
}

/** For each request in a queue, what opens a connection for it. */
const openers = new WeakMap<ClientRequest, () => void>();

export class Agent extends adoptable(EventEmitter) {
  static defaultMaxSockets = Number.POSITIVE_INFINITY;
  // Assigned, not defined: subclasses have accessors for these two.
  declare defaultPort: number;
  declare protocol: string;
  options: AgentOptions;
  requests: Lists<ClientRequest> = Object.create(null);
  sockets: Lists<HttpSocket> = Object.create(null);
  freeSockets: Lists<HttpSocket> = Object.create(null);
  keepAlive: boolean;
  keepAliveMsecs: number;
  agentKeepAliveTimeoutBuffer: number;
  maxSockets: number;
  maxFreeSockets: number;
  maxTotalSockets: number;
  scheduling: string;
  totalSocketCount = 0;

  constructor(given?: AgentOptions) {
    super();
    const options: AgentOptions = { noDelay: true, ...given, path: null };
    this.options = options;
    this.defaultPort = options.defaultPort ?? 80;
    this.protocol = options.protocol ?? "http:";
    this.keepAlive = options.keepAlive ?? false;
    this.keepAliveMsecs = options.keepAliveMsecs || 1000;
    this.agentKeepAliveTimeoutBuffer = options.agentKeepAliveTimeoutBuffer ?? 1000;
    this.maxSockets = options.maxSockets || Agent.defaultMaxSockets;
    this.maxFreeSockets = options.maxFreeSockets || 256;
    this.maxTotalSockets = options.maxTotalSockets ?? Number.POSITIVE_INFINITY;
    this.scheduling = options.scheduling || "lifo";
    validateOneOf(this.scheduling, "scheduling", ["fifo", "lifo"]);
    validateNumber(this.maxTotalSockets, "maxTotalSockets", 1);
    this.on("free", (socket: HttpSocket, origin: AgentOptions) => release(this, socket, origin));
  }

  createConnection(options: AgentOptions, callback?: unknown): HttpSocket | undefined {
    return net.createConnection(options, callback);
  }

  getName({ host, port, localAddress, family, socketPath }: AgentOptions = {}): string {
    const name = `${host || "localhost"}:${port || ""}:${localAddress || ""}`;
    return name + (family === 4 || family === 6 ? `:${family}` : "") + (socketPath ? `:${socketPath}` : "");
  }

  addRequest(request: ClientRequest, given: AgentOptions): void {
    const options = connectionOptions(this, request, given);
    const name = this.getName(options);
    const free = this.freeSockets[name];
    let socket: HttpSocket | undefined;
    do socket = this.scheduling === "fifo" ? free?.shift() : free?.pop();
    while (socket?.destroyed);
    if (free?.length === 0) delete this.freeSockets[name];
    if (socket) {
      this.reuseSocket(socket, request);
      add(this.sockets, name, socket);
      assign(this, request, socket);
      return;
    }
    const open = () =>
      this.createSocket(request, options, (error, made) =>
        made ? assign(this, request, made) : request.onSocket(made, error),
      );
    if ((this.sockets[name]?.length ?? 0) < this.maxSockets && this.totalSocketCount < this.maxTotalSockets) {
      open();
    } else {
      const context = getContext();
      add(this.requests, name, request);
      openers.set(request, () => runInContext(context, open, undefined, []));
      // An idle connection to another origin must not hold the last place for ever.
      if (this.totalSocketCount >= this.maxTotalSockets) Object.values(this.freeSockets)[0]?.[0]?.destroy();
    }
  }

  createSocket(request: ClientRequest, given: AgentOptions, done: OnSocket): void {
    const options = connectionOptions(this, request, given);
    if (this.keepAlive) Object.assign(options, { keepAlive: true, keepAliveInitialDelay: this.keepAliveMsecs });
    const name = this.getName(options);
    obtainSocket(
      (callback) => this.createConnection(options, callback),
      (error, socket) => {
        if (error || !socket) return done(error);
        add(this.sockets, name, socket);
        track(this, socket, options);
        done(null, socket);
      },
    );
  }

  removeSocket(socket: HttpSocket, options: AgentOptions): void {
    const name = this.getName(options);
    remove(this.sockets, name, socket);
    remove(this.freeSockets, name, socket);
    const hasRoom = (key: string) => this.requests[key] && (this.sockets[key]?.length ?? 0) < this.maxSockets;
    const next = [name, ...Object.keys(this.requests)].find(hasRoom);
    const request = next && this.totalSocketCount < this.maxTotalSockets && this.requests[next]?.[0];
    if (!request) return;
    remove(this.requests, next, request);
    openers.get(request)?.();
  }

  keepSocketAlive(socket: HttpSocket): boolean {
    socket.setKeepAlive?.(true, this.keepAliveMsecs);
    socket.unref?.();
    let timeout = this.options.timeout || 0;
    // Leave before the server does, or a request could cross its FIN.
    const hint = /^timeout=(\d+)/.exec(`${(socket._httpMessage as ClientRequest | null)?.res?.headers["keep-alive"]}`);
    if (hint) {
      const allowed = Number(hint[1]) * 1000 - this.agentKeepAliveTimeoutBuffer;
      if (allowed <= 0) return false;
      timeout = Math.min(timeout, allowed);
    }
    if (socket.timeout !== timeout) socket.setTimeout?.(timeout);
    return true;
  }

  reuseSocket(socket: HttpSocket, request: ClientRequest): void {
    socket.removeListener("error", discardOnError);
    request.reusedSocket = true;
    socket.ref?.();
  }

  destroy(): void {
    for (const socket of [...Object.values(this.freeSockets), ...Object.values(this.sockets)].flat()) socket?.destroy();
  }
}

function assign(agent: Agent, request: ClientRequest, socket: HttpSocket): void {
  request.onSocket(socket);
  const timeout = request.timeout ?? agent.options.timeout ?? 0;
  if (timeout !== (socket.timeout ?? 0)) socket.setTimeout?.(timeout);
}

function track(agent: Agent, socket: HttpSocket, options: AgentOptions): void {
  const forget = (): void => {
    for (const [event, listener] of listeners) socket.removeListener(event, listener);
    agent.totalSocketCount--;
    agent.removeSocket(socket, options);
  };
  const listeners = Object.entries({
    free: () => agent.emit("free", socket, options),
    timeout: () => agent.freeSockets[agent.getName(options)]?.includes(socket) && socket.destroy(),
    close: forget,
    agentRemove: forget,
  });
  agent.totalSocketCount++;
  for (const [event, listener] of listeners) socket.on(event, listener);
}

function release(agent: Agent, socket: HttpSocket, options: AgentOptions): void {
  const name = agent.getName(options);
  const waiting = agent.requests[name]?.[0];
  if (socket.writable && waiting) {
    remove(agent.requests, name, waiting);
    assign(agent, waiting, socket);
    return;
  }
  const wanted = socket.writable && agent.keepAlive && socket._httpMessage?.shouldKeepAlive;
  const othersWait = agent.totalSocketCount >= agent.maxTotalSockets && Object.keys(agent.requests).length > 0;
  if (
    !wanted ||
    othersWait ||
    (agent.freeSockets[name]?.length ?? 0) >= agent.maxFreeSockets ||
    !agent.keepSocketAlive(socket)
  ) {
    socket.destroy();
    return;
  }
  socket._httpMessage = null;
  remove(agent.sockets, name, socket);
  add(agent.freeSockets, name, socket);
  socket.on("error", discardOnError);
}
