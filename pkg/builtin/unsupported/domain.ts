import { unsupportedMembers } from "../errors/errors.ts";

export default { ...unsupportedMembers("domain", "Domain create createDomain"), active: null, _stack: [] };
