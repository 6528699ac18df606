import { nodeError, unsupportedMembers } from "../errors/errors.ts";
import { callable } from "../events/callable.ts";
import { clearTimeout, setTimeout } from "../timers/timers.ts";
import { normalizeArgs } from "./address.ts";
import { checkServerIdentity } from "./peer-certificate.ts";
import { type ContextOptions, SecureContext } from "./secure-context.ts";
import { Server as NetServer, type ServerOptions } from "./server.ts";
import type { Socket } from "./socket.ts";
import { TLSSocket, type TlsOptions } from "./tls-socket.ts";

export type TlsServerOptions = ServerOptions & TlsOptions & { handshakeTimeout?: number };
type Listener = (socket: TLSSocket) => void;

export class Server extends NetServer {
  #options: TlsServerOptions;

  constructor(first?: TlsServerOptions | Listener, second?: Listener) {
    const [options, listener] = typeof first === "function" ? [{}, first] : [first ?? {}, second];
    super(options);
    this.#options = {
      isServer: true,
      secureContext: options.secureContext ?? new SecureContext(options),
      ALPNProtocols: options.ALPNProtocols,
      requestCert: options.requestCert,
      rejectUnauthorized: options.rejectUnauthorized !== false,
      highWaterMark: options.highWaterMark,
      handshakeTimeout: options.handshakeTimeout || 120_000,
    };
    this.on("connection", (raw: Socket) => this.#secure(raw));
    if (listener) this.on("secureConnection", listener);
  }

  setSecureContext(options: ContextOptions): void {
    this.#options = { ...this.#options, secureContext: new SecureContext(options) };
  }

  #secure(raw: Socket): void {
    const socket = new TLSSocket(raw, this.#options);
    socket.server = this;
    const late = () => socket.destroy(nodeError(Error, "ERR_TLS_HANDSHAKE_TIMEOUT", "TLS handshake timeout"));
    const timer = setTimeout(late, this.#options.handshakeTimeout).unref();
    socket.once("close", () => clearTimeout(timer));
    // As in Node, a later error with no listener of the user's ends only the connection.
    socket.on("error", (error) => socket.secureConnecting && this.emit("tlsClientError", error, socket));
    socket.once("secure", () => {
      clearTimeout(timer);
      this.emit("secureConnection", socket);
    });
  }
}

function trustsAnyone(): boolean {
  try {
    return (require("node:process") as { env: Record<string, string> }).env.NODE_TLS_REJECT_UNAUTHORIZED === "0";
  } catch {
    return false; // not allowed to read the variable
  }
}

function connect(...args: unknown[]): TLSSocket {
  const [address, listener] = normalizeArgs<TlsOptions>(args);
  const more = args.slice(1, 3).find((arg) => typeof arg === "object") as TlsOptions | undefined;
  const options: TlsOptions = { ...address, ...more, isServer: false };
  options.rejectUnauthorized = (options.rejectUnauthorized ?? !trustsAnyone()) !== false;
  options.checkServerIdentity ??= tls.checkServerIdentity;
  options.host ??= (options.socket as Socket | undefined)?._host;
  const socket = new TLSSocket(options.socket, options);
  if (listener) socket.once("secureConnect", listener);
  if (options.timeout) socket.setTimeout(options.timeout);
  return options.socket ? socket : socket.connect(options);
}

const tls = {
  ...unsupportedMembers("tls", "getCiphers getCACertificates setDefaultCACertificates"),
  DEFAULT_MIN_VERSION: "TLSv1.2",
  DEFAULT_MAX_VERSION: "TLSv1.3",
  DEFAULT_ECDH_CURVE: "auto",
  SecureContext,
  TLSSocket: callable(TLSSocket),
  Server: callable(Server),
  checkServerIdentity,
  connect,
  createSecureContext: (options?: ContextOptions): SecureContext => new SecureContext(options),
  createServer: (...args: ConstructorParameters<typeof Server>): Server => new Server(...args),
};

export default tls;
