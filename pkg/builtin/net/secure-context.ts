import * as ops from "ops:net";
import { Buffer } from "../buffer/buffer.ts";
import { invalidArgType, nodeError, notSupported } from "../errors/errors.ts";

type Pem = string | ArrayBufferView;

export interface ContextOptions {
  ca?: Pem | Pem[] | undefined;
  cert?: Pem | Pem[] | undefined;
  key?: Pem | (Pem | { pem: Pem; passphrase?: string })[] | undefined;
  passphrase?: string | undefined;
  minVersion?: string | undefined;
  maxVersion?: string | undefined;
}

function joined(value: Pem | Pem[] | undefined, name: string): string | undefined {
  if (!value) return undefined;
  const texts = [value].flat().map((pem) => {
    if (typeof pem === "string") return pem;
    if (ArrayBuffer.isView(pem)) return Buffer.from(pem.buffer, pem.byteOffset, pem.byteLength).toString();
    throw invalidArgType(`options.${name}`, ["string", "Buffer", "TypedArray", "DataView"], pem);
  });
  return texts.map((text) => text.replace(/^\ufeff/, "")).join("\n");
}

function versionNumber(name: string | undefined, which: string): number | undefined {
  if (name == null) return undefined;
  const index = ["TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"].indexOf(name);
  if (index >= 0) return 0x301 + index;
  throw nodeError(
    TypeError,
    "ERR_TLS_INVALID_PROTOCOL_VERSION",
    `"${name}" is not a valid ${which} TLS protocol version`,
  );
}

export class SecureContext {
  readonly context: ops.TLSSettingsIn;

  constructor(options: ContextOptions = {}) {
    // Ignoring these would make a connection less guarded than was asked for.
    for (const name of ["pfx", "crl", "pskCallback", "SNICallback", "ALPNCallback"]) {
      if ((options as Record<string, unknown>)[name]) throw notSupported(`The TLS option "${name}"`);
    }
    const [first] = [options.key].flat();
    const key = typeof first === "object" && first && "pem" in first ? first : { pem: first, passphrase: undefined };
    this.context = {
      ca: joined(options.ca, "ca"),
      cert: joined(options.cert, "cert"),
      key: joined(key.pem, "key"),
      passphrase: key.passphrase ?? options.passphrase,
      minVersion: versionNumber(options.minVersion, "minimum"),
      maxVersion: versionNumber(options.maxVersion, "maximum"),
    };
    if (this.context.key) ops.checkTls(this.context);
  }
}
