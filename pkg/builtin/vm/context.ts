// A context is a realm whose global object mirrors a sandbox. The two are brought into step around each run.

import { newRealm } from "natives";
import { invalidArgType } from "../errors/errors.ts";

interface Realm {
  global: object;
  /** The global's keys that are not to be copied out: the language's own, and those that forward to the sandbox. */
  settled: Set<string | symbol>;
}

const realms = new WeakMap<object, Realm>();

export const isContext = (sandbox: object): boolean => realms.has(sandbox);

/** Without a sandbox, the context is the realm's own global object. */
export function contextify(sandbox: object | undefined): object {
  if (sandbox && realms.has(sandbox)) return sandbox;
  const global = newRealm();
  realms.set(sandbox ?? global, { global, settled: new Set(Reflect.ownKeys(global)) });
  return sandbox ?? global;
}

function forward({ global, settled }: Realm, sandbox: object, key: string | symbol): void {
  const get = () => Reflect.get(sandbox, key);
  const set = (value: unknown) => void Reflect.set(sandbox, key, value);
  // What `var` or `function` declared cannot become an accessor, so its value is copied each time.
  if (Reflect.defineProperty(global, key, { get, set, enumerable: true, configurable: true })) {
    settled.add(key);
  } else {
    Reflect.set(global, key, get());
  }
}

export function withinContext<T>(sandbox: object, run: (global: object) => T): T {
  const realm = realms.get(sandbox);
  if (!realm) throw invalidArgType("contextifiedObject", "vm.Context", sandbox);
  const { global, settled } = realm;
  if (global === sandbox) return run(global);
  for (const key of Reflect.ownKeys(sandbox)) forward(realm, sandbox, key);
  try {
    return run(global);
  } finally {
    for (const key of Reflect.ownKeys(global)) {
      const field = Object.getOwnPropertyDescriptor(global, key) as PropertyDescriptor;
      if (settled.has(key) && (field.get || !field.enumerable)) continue;
      Reflect.set(sandbox, key, Reflect.get(global, key));
      forward(realm, sandbox, key);
    }
  }
}
