import { defineConstants, defineInterface } from "./interface.ts";

/** The name and the constant of each legacy code, from 1. */
const legacy = (
  "IndexSize:INDEX_SIZE :DOMSTRING_SIZE HierarchyRequest:HIERARCHY_REQUEST WrongDocument:WRONG_DOCUMENT " +
  "InvalidCharacter:INVALID_CHARACTER :NO_DATA_ALLOWED NoModificationAllowed:NO_MODIFICATION_ALLOWED " +
  "NotFound:NOT_FOUND NotSupported:NOT_SUPPORTED InUseAttribute:INUSE_ATTRIBUTE InvalidState:INVALID_STATE " +
  "Syntax:SYNTAX InvalidModification:INVALID_MODIFICATION Namespace:NAMESPACE InvalidAccess:INVALID_ACCESS " +
  ":VALIDATION TypeMismatch:TYPE_MISMATCH Security:SECURITY Network:NETWORK Abort:ABORT URLMismatch:URL_MISMATCH " +
  "QuotaExceeded:QUOTA_EXCEEDED Timeout:TIMEOUT InvalidNodeType:INVALID_NODE_TYPE DataClone:DATA_CLONE"
)
  .split(" ")
  .map((entry) => entry.split(":"));

export class DOMException extends Error {
  readonly #name: string;
  readonly #message: string;

  constructor(message: unknown = "", options: string | { name?: string; cause?: unknown } = "Error") {
    const detailed = typeof options === "object" && options !== null;
    super(undefined, detailed ? options : undefined);
    this.#message = `${message}`;
    this.#name = `${detailed ? (options.name ?? "Error") : options}`;
    // The stack's header needs the two fields.
    Error.captureStackTrace(this, new.target);
  }

  override get name(): string {
    return #name in this ? this.#name : "DOMException";
  }

  override get message(): string {
    return #message in this ? this.#message : "";
  }

  get code(): number {
    const own = this.name;
    return legacy.findIndex(([name]) => name && `${name}Error` === own) + 1;
  }
}

defineInterface(DOMException, "DOMException");
defineConstants(DOMException, Object.fromEntries(legacy.map(([, constant], i) => [`${constant}_ERR`, i + 1])));
