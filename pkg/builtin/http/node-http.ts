import { validateInteger } from "../errors/errors.ts";
import { callable } from "../events/callable.ts";
import { Server as NetServer } from "../net/server.ts";
import { Agent } from "./agent.ts";
import { validateHeaderName, validateHeaderValue } from "./fields.ts";
import { IncomingMessage } from "./incoming.ts";
import { OutgoingMessage } from "./outgoing.ts";
import { defaultMaxHeaderSize } from "./parser.ts";
import { METHODS, STATUS_CODES } from "./registry.ts";
import { ClientRequest, globals } from "./request.ts";
import { ServerResponse } from "./response.ts";
import { connectionListener, type HttpServer, type ServerArgs, serverOver } from "./server.ts";

const Server = serverOver(NetServer, "connection", { allowHalfOpen: true });
Object.defineProperty(Server, "name", { value: "Server" });

export default {
  METHODS: [...METHODS],
  STATUS_CODES,
  maxHeaderSize: defaultMaxHeaderSize,
  Agent: callable(Agent),
  ClientRequest: callable(ClientRequest),
  IncomingMessage: callable(IncomingMessage),
  OutgoingMessage: callable(OutgoingMessage),
  Server: callable(Server),
  ServerResponse: callable(ServerResponse),
  _connectionListener: connectionListener,
  createServer: (...args: ServerArgs): HttpServer => new Server(...args),
  request: (...args: unknown[]): ClientRequest => new ClientRequest(...args),
  get: (...args: unknown[]): ClientRequest => new ClientRequest(...args).end(),
  validateHeaderName,
  validateHeaderValue,
  /** Parsers are not pooled, so any limit is met. */
  setMaxIdleHTTPParsers: (max: number): void => validateInteger(max, "max", 1),
  get globalAgent(): Agent {
    return globals.agent;
  },
  set globalAgent(agent: Agent) {
    globals.agent = agent;
  },
};
