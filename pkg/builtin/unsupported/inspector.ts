import { unsupportedMembers } from "../errors/errors.ts";

export default {
  ...unsupportedMembers("inspector", "open close waitForDebugger Session"),
  /** Libraries call this to learn whether a debugger is listening. */
  url: () => undefined,
  console: unsupportedMembers("inspector.console", "log info debug warn error"),
  Network: unsupportedMembers("inspector.Network", "requestWillBeSent responseReceived loadingFinished loadingFailed"),
};
