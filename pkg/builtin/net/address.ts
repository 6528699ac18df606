import { describeType, nodeError } from "../errors/errors.ts";

const ipv4 = /^(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.(?!$)|$)){4}$/;

export function isIPv4(text: unknown): boolean {
  return ipv4.test(text as string);
}

/** The eight 16-bit groups of an IPv6 address, or undefined if it is not one. */
export function ipv6Groups(address: string): number[] | undefined {
  const halves = address.replace(/%[\w.:-]+$/, "").split("::");
  if (halves.length > 2) return undefined;
  const [head, tail] = halves.map((half, index) =>
    (half ? half.split(":") : []).flatMap((group, at, all) => {
      if (/^[\da-f]{1,4}$/i.test(group)) return Number.parseInt(group, 16);
      if (index < halves.length - 1 || at < all.length - 1 || !isIPv4(group)) return Number.NaN;
      const [a, b, c, d] = group.split(".").map(Number);
      return [a * 256 + b, c * 256 + d];
    }),
  );
  const missing = 8 - head.length - (tail?.length ?? 0);
  if (tail ? missing < 1 : missing !== 0) return undefined;
  const groups = [...head, ...Array<number>(missing).fill(0), ...(tail ?? [])];
  return groups.includes(Number.NaN) ? undefined : groups;
}

export function isIPv6(text: unknown): boolean {
  const address = `${text}`;
  return address.includes(":") && ipv6Groups(address) !== undefined;
}

export function isIP(text: unknown): 0 | 4 | 6 {
  return isIPv4(text) ? 4 : isIPv6(text) ? 6 : 0;
}

export function toPort(port: unknown, name = "Port"): number {
  const number = typeof port === "string" && port.trim() !== "" ? Number(port) : port;
  if (typeof number === "number" && number === (number & 0xffff)) return number;
  throw nodeError(
    RangeError,
    "ERR_SOCKET_BAD_PORT",
    `${name} should be >= 0 and < 65536. Received ${describeType(port)}.`,
  );
}

export function toFamily(family: unknown): number {
  return family === 4 || family === "IPv4" ? 4 : family === 6 || family === "IPv6" ? 6 : 0;
}

/** Reads (options), (path) or (port, host), each with a last callback, as connect and listen take them. */
export function normalizeArgs<T extends object>(args: unknown[]): [T, (() => void) | null] {
  const [first, second] = args;
  if (Array.isArray(first)) return first as [T, (() => void) | null];
  const last = args.at(-1);
  let options: object = first as object;
  if (typeof first === "string" && !(Number(first) >= 0)) options = { path: first };
  else if (typeof first === "function") options = {};
  else if (typeof first !== "object" || first === null) {
    options = typeof second === "string" ? { port: first, host: second } : { port: first };
  }
  return [options as T, typeof last === "function" ? (last as () => void) : null];
}
