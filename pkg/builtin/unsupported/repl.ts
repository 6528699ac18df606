import { unsupportedMembers } from "../errors/errors.ts";

export default {
  ...unsupportedMembers("repl", "start writer REPLServer Recoverable isValidSyntax"),
  REPL_MODE_SLOPPY: Symbol("repl-sloppy"),
  REPL_MODE_STRICT: Symbol("repl-strict"),
};
