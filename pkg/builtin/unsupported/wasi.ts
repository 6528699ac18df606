import { unsupportedMembers } from "../errors/errors.ts";

export default unsupportedMembers("wasi", "WASI");
