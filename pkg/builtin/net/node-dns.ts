import { type AnyFunction, validateFunction } from "../errors/errors.ts";
import { find, type LookupOptions, sharedMembers } from "./lookup.ts";
import promises from "./node-dns-promises.ts";

function lookup(hostname: string, second: LookupOptions | AnyFunction, third?: AnyFunction): void {
  const [options, callback] = typeof second === "function" ? [undefined, second] : [second, third];
  validateFunction(callback, "callback");
  find(hostname, options, (error, found) => {
    if (error) callback(error);
    else if (Array.isArray(found)) callback(null, found);
    else callback(null, found.address, found.family);
  });
}

Object.defineProperty(lookup, Symbol.for("nodejs.util.promisify.custom"), { value: promises.lookup });

export default { ...sharedMembers, lookup, promises, ADDRCONFIG: 32, ALL: 16, V4MAPPED: 8 };
