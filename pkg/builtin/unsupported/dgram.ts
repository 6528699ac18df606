import { unsupportedMembers } from "../errors/errors.ts";

export default unsupportedMembers("dgram", "createSocket Socket");
