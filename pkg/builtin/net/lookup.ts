// What node:dns and node:dns/promises share.

import * as ops from "ops:net";
import { nextTick, whenDone } from "../core/core.ts";
import {
  invalidArgType,
  invalidArgValue,
  unsupportedMembers,
  validateOneOf,
  validateString,
} from "../errors/errors.ts";
import { isIP, toFamily } from "./address.ts";

export interface LookupAddress {
  address: string;
  family: number;
}

interface Options {
  family?: number | string;
  all?: boolean;
  verbatim?: boolean;
  order?: string;
}

export type LookupOptions = Options | number | null | undefined;

const orders = ["verbatim", "ipv4first", "ipv6first"];
let defaultOrder = "verbatim";

/** Throws for bad arguments. `done` gets a list if the options ask for all. */
export function find(
  hostname: string,
  given: LookupOptions,
  done: (error: Error | null, found: LookupAddress | LookupAddress[]) => void,
): void {
  if (hostname) validateString(hostname, "hostname");
  if (given != null && typeof given !== "number" && typeof given !== "object") {
    throw invalidArgType("options", ["integer", "object"], given);
  }
  const options: Options = typeof given === "number" ? { family: given } : (given ?? {});
  if (toFamily(options.family) === 0) validateOneOf(options.family ?? 0, "options.family", [0, 4, 6]);
  const order = options.order ?? (options.verbatim == null ? defaultOrder : orders[options.verbatim ? 0 : 1]);
  validateOneOf(order, "options.order", orders);
  if (!hostname) throw invalidArgValue("hostname", hostname, "must be a non-empty string");

  const answer = (error: Error | null, addresses: string[] = []): void => {
    const found = addresses.map((address) => ({ address, family: isIP(address) }));
    if (order !== "verbatim") found.sort((a, b) => (a.family - b.family) * (order === "ipv4first" ? 1 : -1));
    done(error, options.all ? found : found[0]);
  };
  if (isIP(hostname)) nextTick(answer, null, [hostname]);
  else whenDone(ops.lookup(hostname, toFamily(options.family)), (error, found) => answer(error, found ?? []));
}

const codes =
  "NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP CONNREFUSED TIMEOUT FILE NOMEM " +
  "DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED LOADIPHLPAPI ADDRGETNETWORKPARAMS CANCELLED";

export const sharedMembers = {
  ...unsupportedMembers(
    "dns",
    "Resolver getServers setServers lookupService reverse resolve resolve4 resolve6 resolveAny resolveCaa resolveCname " +
      "resolveMx resolveNaptr resolveNs resolvePtr resolveSoa resolveSrv resolveTlsa resolveTxt",
  ),
  ...Object.fromEntries(codes.split(" ").map((code) => [code, `E${code}`])),
  EOF: "EOF",
  getDefaultResultOrder: (): string => defaultOrder,
  setDefaultResultOrder(order: string): void {
    validateOneOf(order, "dnsOrder", orders);
    defaultOrder = order;
  },
};
