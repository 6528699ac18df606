import { callable } from "../events/callable.ts";
import tls, { Server as TlsServer } from "../net/node-tls.ts";
import type { Server as NetServer } from "../net/server.ts";
import { type AgentOptions, Agent as HttpAgent } from "./agent.ts";
import type { HttpSocket } from "./incoming.ts";
import { ClientRequest, readRequestArgs } from "./request.ts";
import { type HttpServer, type ServerArgs, serverOver } from "./server.ts";

const identities = new WeakMap<object, number>();
let lastIdentity = 0;

function identityOf(value: object | undefined): number | undefined {
  if (value && !identities.has(value)) identities.set(value, ++lastIdentity);
  return value && identities.get(value);
}

class Agent extends HttpAgent {
  constructor(options?: AgentOptions) {
    super({ defaultPort: 443, protocol: "https:", ...options });
  }

  override createConnection(options: AgentOptions): HttpSocket {
    return tls.connect(options);
  }

  /** A connection is reused only by a request that would have made and trusted the same one. */
  override getName(options: AgentOptions = {}): string {
    const { ca, cert, key, rejectUnauthorized, servername, minVersion, maxVersion, secureContext } = options;
    const contexts = [identityOf(secureContext), identityOf(options.checkServerIdentity)];
    return [
      super.getName(options),
      ca,
      cert,
      key,
      rejectUnauthorized,
      servername,
      minVersion,
      maxVersion,
      ...contexts,
    ].join(":");
  }
}

class Server extends serverOver(TlsServer as typeof NetServer, "secureConnection", { ALPNProtocols: ["http/1.1"] }) {
  constructor(...args: ServerArgs) {
    super(...args);
    this.on("tlsClientError", (error, socket) => this.emit("clientError", error, socket));
  }
}

function request(...args: unknown[]): ClientRequest {
  const [options, listener] = readRequestArgs(args);
  return new ClientRequest({ ...options, _defaultAgent: https.globalAgent }, listener);
}

const https = {
  Agent: callable(Agent),
  Server: callable(Server),
  globalAgent: new Agent({ keepAlive: true, scheduling: "lifo", timeout: 5000 }),
  createServer: (...args: ServerArgs): HttpServer => new Server(...args),
  request,
  get: (...args: unknown[]): ClientRequest => request(...args).end(),
};

export default https;
