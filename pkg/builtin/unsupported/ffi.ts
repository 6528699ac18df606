import { unsupportedMembers } from "../errors/errors.ts";

export default unsupportedMembers("ffi", "DynamicLibrary dlopen dlclose dlsym getRawPointer toArrayBuffer toBuffer");
