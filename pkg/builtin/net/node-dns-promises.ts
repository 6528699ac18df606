import { find, type LookupAddress, type LookupOptions, sharedMembers } from "./lookup.ts";

function lookup(hostname: string, options?: LookupOptions): Promise<LookupAddress | LookupAddress[]> {
  return new Promise((resolve, reject) =>
    find(hostname, options, (error, found) => (error ? reject(error) : resolve(found))),
  );
}

export default { ...sharedMembers, lookup };
