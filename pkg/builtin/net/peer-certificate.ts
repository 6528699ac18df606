import type * as ops from "ops:net";
import { asBuffer } from "../buffer/buffer.ts";
import { nodeError } from "../errors/errors.ts";
import { ipv6Groups, isIP } from "./address.ts";

export type PeerCertificate = Partial<ops.Certificate> & { issuerCertificate?: PeerCertificate };

export function peerCertificate([first, ...issuers]: ops.Certificate[], detailed: boolean): PeerCertificate {
  if (!first) return {};
  const { hash } = require("../crypto/hash.ts") as typeof import("../crypto/hash.ts");
  const fingerprint = (name: string) => `${hash(name, first.raw)}`.toUpperCase().replace(/..\B/g, "$&:");
  const certificate: PeerCertificate = Object.assign({}, first, {
    subject: Object.setPrototypeOf({ ...first.subject }, null),
    issuer: Object.setPrototypeOf({ ...first.issuer }, null),
    fingerprint: fingerprint("sha1"),
    fingerprint256: fingerprint("sha256"),
    fingerprint512: fingerprint("sha512"),
    raw: asBuffer(first.raw),
  });
  if (detailed && issuers.length > 0) certificate.issuerCertificate = peerCertificate(issuers, true);
  else if (detailed && JSON.stringify(first.issuer) === JSON.stringify(first.subject)) {
    certificate.issuerCertificate = certificate;
  }
  return certificate;
}

/** A wildcard stands for part of the first label only, and needs two labels after it. */
function nameMatches(host: string, pattern: string): boolean {
  const labelsOf = (name: string) => name.toLowerCase().replace(/\.$/, "").split(".");
  const [[label, ...domain], [wanted, ...wantedDomain]] = [labelsOf(host), labelsOf(pattern)];
  if (!wanted || domain.join(".") !== wantedDomain.join(".")) return false;
  const [before, after, extra] = wanted.split("*");
  if (after === undefined || wanted.includes("xn--")) return label === wanted;
  if (extra !== undefined || domain.length < 2 || label.length < before.length + after.length) return false;
  return label.startsWith(before) && label.endsWith(after);
}

export function checkServerIdentity(hostname: string, cert: PeerCertificate): Error | undefined {
  const host = `${hostname}`;
  const altNames = cert.subjectaltname?.split(", ") ?? [];
  const ofKind = (kind: string) =>
    altNames.filter((name) => name.startsWith(kind)).map((name) => name.slice(kind.length));
  const [ips, names, common] = [ofKind("IP Address:"), ofKind("DNS:"), cert.subject?.CN];
  let reason = "Cert does not contain a DNS name";
  if (isIP(host)) {
    const canonical = (ip: string) => `${ipv6Groups(ip) ?? ip}`;
    if (ips.some((ip) => canonical(ip) === canonical(host))) return undefined;
    reason = `IP: ${host} is not in the cert's list: ${ips.join(", ")}`;
  } else if (names.length > 0) {
    if (names.some((name) => nameMatches(host, name))) return undefined;
    reason = `Host: ${host}. is not in the cert's altnames: ${cert.subjectaltname}`;
  } else if (common) {
    if ([common].flat().some((name) => nameMatches(host, name))) return undefined;
    reason = `Host: ${host}. is not cert's CN: ${common}`;
  }
  const message = `Hostname/IP does not match certificate's altnames: ${reason}`;
  return Object.assign(nodeError(Error, "ERR_TLS_CERT_ALTNAME_INVALID", message), { reason, host, cert });
}
