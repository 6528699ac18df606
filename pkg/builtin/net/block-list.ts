import { invalidArgValue, nodeError, validateInteger, validateString } from "../errors/errors.ts";
import { ipv6Groups, isIPv4, toPort } from "./address.ts";

/** An address as a number, with IPv4 in its IPv6-mapped place. */
function numberOf(address: string, family: string): bigint | undefined {
  if (family === "ipv4" && !isIPv4(address)) return undefined;
  const groups = ipv6Groups(family === "ipv4" ? `::ffff:${address}` : address);
  return groups?.reduce((sum, group) => (sum << 16n) | BigInt(group), 0n);
}

export class SocketAddress {
  readonly address: string;
  readonly family: string;
  readonly port: number;
  readonly flowlabel: number;

  constructor({ address, family = "ipv4", port = 0, flowlabel = 0 }: Partial<SocketAddress> = {}) {
    this.family = typeof family === "string" ? family.toLowerCase() : family;
    if (this.family !== "ipv4" && this.family !== "ipv6") throw invalidArgValue("options.family", family);
    this.address = address ?? (this.family === "ipv4" ? "127.0.0.1" : "::");
    validateString(this.address, "options.address");
    if (numberOf(this.address, this.family) === undefined) {
      throw nodeError(Error, "ERR_INVALID_ADDRESS", "Invalid socket address");
    }
    this.port = toPort(port, "options.port");
    this.flowlabel = flowlabel;
  }

  static isSocketAddress(value: unknown): boolean {
    return value instanceof SocketAddress;
  }

  static parse(text: string): SocketAddress | undefined {
    const [, v6, v4, port = "0"] = /^(?:\[(.+)\]|([^:]+))(?::(\d+))?$/.exec(text) ?? [];
    const family = v6 ? "ipv6" : "ipv4";
    if (numberOf(v6 ?? v4, family) === undefined || +port > 65535) return undefined;
    return new SocketAddress({ address: v6 ?? v4, family, port: +port });
  }
}

type Address = string | SocketAddress;

function read(given: Address, family: string): { value: bigint; text: string; kind: string } {
  if (!(given instanceof SocketAddress)) validateString(given, "address");
  const at = given instanceof SocketAddress ? given : new SocketAddress({ address: given, family });
  return { value: numberOf(at.address, at.family) as bigint, text: at.address, kind: `IPv${at.family[3]}` };
}

export class BlockList {
  #rules: { first: bigint; last: bigint; text: string }[] = [];

  static isBlockList(value: unknown): boolean {
    return value instanceof BlockList;
  }

  get rules(): string[] {
    return this.#rules.map((rule) => rule.text).reverse();
  }

  addAddress(address: Address, family = "ipv4"): void {
    const { value, text, kind } = read(address, family);
    this.#rules.push({ first: value, last: value, text: `Address: ${kind} ${text}` });
  }

  addRange(start: Address, end: Address, family = "ipv4"): void {
    const [first, last] = [read(start, family), read(end, family)];
    if (first.value > last.value) throw invalidArgValue("start", start, "must come before end");
    this.#rules.push({ first: first.value, last: last.value, text: `Range: ${first.kind} ${first.text}-${last.text}` });
  }

  addSubnet(network: Address, prefix: number, family = "ipv4"): void {
    const { value, text, kind } = read(network, family);
    const bits = kind === "IPv4" ? 32 : 128;
    validateInteger(prefix, "prefix", 0, bits);
    const hosts = (1n << BigInt(bits - prefix)) - 1n;
    this.#rules.push({ first: value & ~hosts, last: value | hosts, text: `Subnet: ${kind} ${text}/${prefix}` });
  }

  check(address: Address, family = "ipv4"): boolean {
    if (address instanceof SocketAddress) return this.check(address.address, address.family);
    validateString(address, "address");
    validateString(family, "family");
    const value = numberOf(address, family.toLowerCase());
    return value !== undefined && this.#rules.some(({ first, last }) => value >= first && value <= last);
  }
}
