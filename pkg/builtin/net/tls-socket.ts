import * as ops from "ops:net";
import { Buffer } from "../buffer/buffer.ts";
import { nextTick } from "../core/core.ts";
import { notSupported } from "../errors/errors.ts";
import type { Callback, Duplex } from "../stream/node-stream.ts";
import { isIP } from "./address.ts";
import type { Link } from "./link.ts";
import { type PeerCertificate, peerCertificate } from "./peer-certificate.ts";
import { type ContextOptions, SecureContext } from "./secure-context.ts";
import { Socket, type SocketOptions } from "./socket.ts";
import { failureOf, StreamLink, TlsLink } from "./tls-link.ts";

export interface TlsOptions extends SocketOptions, ContextOptions {
  socket?: Duplex | undefined;
  isServer?: boolean | undefined;
  secureContext?: SecureContext | undefined;
  servername?: string | undefined;
  ALPNProtocols?: (string | Uint8Array)[] | Uint8Array | undefined;
  requestCert?: boolean | undefined;
  rejectUnauthorized?: boolean | undefined;
  checkServerIdentity?: ((host: string, cert: PeerCertificate) => Error | undefined) | undefined;
}

/** A buffer holds the wire format: each name after its length. */
function protocolNames(given: TlsOptions["ALPNProtocols"]): string[] {
  if (!given || Array.isArray(given)) return (given ?? []).map((name) => Buffer.from(name).toString());
  const names: string[] = [];
  for (let at = 0; at < given.length; at += given[at] + 1) {
    names.push(Buffer.from(given).toString("utf8", at + 1, at + 1 + given[at]));
  }
  return names;
}

export class TLSSocket extends Socket {
  readonly encrypted = true;
  authorized = false;
  authorizationError: string | null = null;
  alpnProtocol: string | false | null = null;
  servername: string | false | null = null;
  secureConnecting = true;
  _secureEstablished = false;
  _parent: Duplex | null;

  #options: TlsOptions;
  #settings: ops.TLSSettingsIn;
  #negotiated: ops.Negotiated | undefined;

  constructor(below?: Duplex | null, options: TlsOptions = {}) {
    super(below ? { ...options, allowHalfOpen: below.allowHalfOpen } : options);
    this.#options = options;
    this.#settings = {
      ...(options.secureContext ?? new SecureContext(options)).context,
      server: Boolean(options.isServer),
      requestCert: Boolean(options.requestCert),
      protocols: protocolNames(options.ALPNProtocols),
      serverName: isIP(options.servername) ? "" : options.servername || "",
    };
    this._parent = below ?? null;
    if (!below) return;
    below.on("error", (error) => this.destroy(error));
    below.on("close", () => this.destroy());
    if (!(below instanceof Socket)) {
      this._attach(new StreamLink(below));
    } else if (below._handle) {
      this._attach(this.#borrow(below));
    } else {
      this.connecting = true;
      below.once("connect", () => this.destroyed || this._connected(this.#borrow(below)));
    }
  }

  #borrow(below: Socket): Link {
    below._lent = true;
    below.setTimeout(0);
    return below._handle as Link;
  }

  override _attach(below: Link): void {
    let link: TlsLink;
    try {
      link = new TlsLink(below, ops.openTls(this.#settings), () => this.#onHandshake(link));
    } catch (error) {
      below.close(false);
      this.destroy(error);
      return;
    }
    super._attach(link);
    const parent = this._parent;
    const early = parent instanceof Socket && parent.readableLength > 0 ? parent.read() : "";
    // No data starts a client's handshake.
    nextTick(() => link._receive(null, Buffer.from(early)));
  }

  #onHandshake(link: TlsLink): void {
    const negotiated = ops.describeTls(link.session);
    const { isServer, requestCert, rejectUnauthorized, servername, host, checkServerIdentity } = this.#options;
    this.#negotiated = negotiated;
    this._secureEstablished = true;
    this.alpnProtocol = negotiated.protocol || false;
    this.servername = negotiated.serverName || servername || false;
    if (!isServer || requestCert) {
      const refusal = negotiated.distrust
        ? failureOf(negotiated.distrust)
        : checkServerIdentity?.(servername || host || "localhost", peerCertificate(negotiated.chain, true));
      this.authorized = !refusal;
      if (refusal) this.authorizationError = (refusal as { code?: string }).code ?? refusal.message;
      if (refusal && rejectUnauthorized) {
        this.destroy(refusal);
        return;
      }
    }
    this.secureConnecting = false;
    this.emit("secure");
    if (!isServer) this.emit("secureConnect");
  }

  override _destroy(error: Error | null, callback: Callback): void {
    super._destroy(error, callback);
    this._parent?.destroy();
  }

  getPeerCertificate(detailed = false): PeerCertificate | null {
    return this._handle && peerCertificate(this.#negotiated?.chain ?? [], detailed);
  }

  getProtocol(): string | null {
    return this._handle && (this.#negotiated?.version ?? "unknown");
  }

  getCipher(): { name: string; standardName: string; version: string } | undefined {
    if (!this.#negotiated) return undefined;
    const { cipher, version } = this.#negotiated;
    const openssl = cipher.replace(/^TLS_|WITH_|CBC_|(?<=AES)_|(?<=POLY1305)_SHA256/g, "").replaceAll("_", "-");
    return { name: version === "TLSv1.3" ? cipher : openssl, standardName: cipher, version };
  }

  /** Sessions are never resumed. */
  getSession(): undefined {
    return undefined;
  }

  isSessionReused(): boolean {
    return false;
  }

  getPeerX509Certificate(): never {
    throw notSupported("TLSSocket.getPeerX509Certificate");
  }

  renegotiate(): never {
    throw notSupported("TLSSocket.renegotiate");
  }
}
