// From the options of connect to an open connection.

import * as ops from "ops:net";
import { nextTick, whenDone } from "../core/core.ts";
import { invalidArgType, nodeError, validateFunction, validateString } from "../errors/errors.ts";
import { setImmediate } from "../timers/timers.ts";
import { isIP, toFamily, toPort } from "./address.ts";
import type { BlockList } from "./block-list.ts";
import { Listener } from "./listener.ts";
import type { Socket } from "./socket.ts";

type Found = { address: string; family: number };
type Lookup = (
  host: string,
  options: object,
  callback: (error: Error | null, address: string | Found[], family?: number) => void,
) => void;

export interface DialOptions {
  path?: string | null | undefined;
  host?: string | null | undefined;
  port?: number | string | undefined;
  family?: number | string | undefined;
  hints?: number | undefined;
  localAddress?: string | undefined;
  localPort?: number | undefined;
  lookup?: Lookup | undefined;
  autoSelectFamily?: boolean | undefined;
  blockList?: BlockList | undefined;
}

export const defaults = { autoSelectFamily: true, autoSelectFamilyAttemptTimeout: 500 };

function invalidAddress(address: unknown): Error {
  return nodeError(TypeError, "ERR_INVALID_IP_ADDRESS", `Invalid IP address: ${address}`);
}

/** Throws for bad options. Otherwise `done` is called later, once. */
export function dial(socket: Socket, options: DialOptions, done: (error: Error | null, opened?: ops.Opened) => void) {
  const { path, localAddress, localPort, blockList } = options;
  if (path) {
    validateString(path, "options.path");
    whenDone(ops.connect({ path }), done);
    return;
  }
  const host = options.host || "localhost";
  validateString(host, "options.host");
  if (localAddress && !isIP(localAddress)) throw invalidAddress(localAddress);
  if (options.port !== undefined && typeof options.port !== "number" && typeof options.port !== "string") {
    throw invalidArgType("options.port", ["number", "string"], options.port);
  }
  const port = toPort(options.port ?? 0);
  const family = toFamily(options.family);

  const tryEach = ([address, ...others]: string[]): void => {
    const next: typeof done = (error, opened) =>
      error && others.length > 0 && !socket.destroyed ? tryEach(others) : done(error, opened);
    if (blockList?.check(address, `ipv${isIP(address)}`)) {
      nextTick(next, nodeError(Error, "ERR_IP_BLOCKED", `IP(${address}) is blocked by net.BlockList`));
      return;
    }
    const opened = !localAddress && !localPort && Listener.expect(address, port) && ops.connectNow(address, port);
    if (opened) setImmediate(done, null, opened);
    else whenDone(ops.connect({ host: address, port, localAddress, localPort }), next);
  };
  if (isIP(host)) return tryEach([host]);

  if (options.lookup == null && !blockList) {
    // Go resolves the name, so that a grant for the name is enough.
    whenDone(ops.connect({ host, port, family, localAddress, localPort }), (error, opened) => {
      const { address, syscall } = (opened?.remote ?? error) as { address?: string; syscall?: string };
      if (address) socket.emit("lookup", null, address, isIP(address), host);
      else if (syscall === "getaddrinfo") socket.emit("lookup", error, undefined, undefined, host);
      done(error, opened);
    });
    return;
  }
  const lookup = options.lookup ?? (require("./node-dns.ts") as typeof import("./node-dns.ts")).default.lookup;
  validateFunction(lookup, "options.lookup");
  const all = (options.autoSelectFamily ?? defaults.autoSelectFamily) && !family && !localAddress;
  (lookup as Lookup)(
    host,
    { family: options.family, hints: options.hints ?? 0, ...(all && { all }) },
    (error, found) => {
      const addresses = Array.isArray(found) ? found.map((each) => each.address) : [found];
      for (const address of addresses) socket.emit("lookup", error, address, isIP(address) || undefined, host);
      if (error) nextTick(done, error);
      else if (addresses.length > 0 && addresses.every(isIP)) tryEach(addresses);
      else nextTick(done, invalidAddress(addresses.find((address) => !isIP(address))));
    },
  );
}
