// Node's older classes also work as `Server()` and, in an ES5 subclass, as `Server.call(this)`.

import { apply } from "../core/core.ts";

type Class = abstract new (...args: never[]) => object;

/** The object that a constructor called as a function is about to set up. */
let adopted: object | undefined;

/** Wraps a function-style base, so that `callable` classes derived from it can set up an existing object. */
export function adoptable<C extends Class>(Base: C): C {
  function Root(this: object, ...args: unknown[]): object {
    let self = this;
    if (adopted !== undefined && adopted instanceof new.target) {
      self = adopted;
      adopted = undefined;
    }
    apply(Base as unknown as () => void, self, args);
    return self;
  }
  Root.prototype = Base.prototype;
  return Object.setPrototypeOf(Root, Base);
}

/** The public face of a class that descends from an `adoptable` base. */
export function callable<C extends Class>(Class: C): C {
  const face = new Proxy(Class, {
    apply(_, self, args) {
      adopted = self instanceof Class ? self : undefined;
      try {
        return Reflect.construct(Class, args);
      } finally {
        adopted = undefined;
      }
    },
  });
  Class.prototype.constructor = face;
  return face;
}
