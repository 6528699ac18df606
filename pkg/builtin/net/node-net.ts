import { validateBoolean, validateInteger } from "../errors/errors.ts";
import { callable } from "../events/callable.ts";
import { isIP, isIPv4, isIPv6, normalizeArgs } from "./address.ts";
import { BlockList, SocketAddress } from "./block-list.ts";
import { defaults } from "./dial.ts";
import { Server } from "./server.ts";
import { connect, Socket } from "./socket.ts";

const PublicSocket = callable(Socket);

export default {
  Socket: PublicSocket,
  Stream: PublicSocket,
  Server: callable(Server),
  BlockList,
  SocketAddress,
  connect,
  createConnection: connect,
  createServer: (...args: ConstructorParameters<typeof Server>): Server => new Server(...args),
  isIP,
  isIPv4,
  isIPv6,
  _normalizeArgs: normalizeArgs,
  getDefaultAutoSelectFamily: (): boolean => defaults.autoSelectFamily,
  setDefaultAutoSelectFamily(value: boolean): void {
    validateBoolean(value, "value");
    defaults.autoSelectFamily = value;
  },
  getDefaultAutoSelectFamilyAttemptTimeout: (): number => defaults.autoSelectFamilyAttemptTimeout,
  setDefaultAutoSelectFamilyAttemptTimeout(value: number): void {
    validateInteger(value, "value", 1);
    defaults.autoSelectFamilyAttemptTimeout = Math.max(value, 10);
  },
};
