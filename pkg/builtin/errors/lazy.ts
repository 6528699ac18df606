/** Adds properties whose values are loaded on first read. A test may replace them like any other. */
export function withLazy<T extends object, L extends Record<string, () => unknown>>(
  target: T,
  loaders: L,
): T & { [K in keyof L]: ReturnType<L[K]> } {
  for (const name in loaders) {
    const settle = (value: unknown) => {
      Reflect.defineProperty(target, name, { value, writable: true });
      return value;
    };
    Object.defineProperty(target, name, {
      get: () => settle(loaders[name]()),
      set: settle,
      enumerable: true,
      configurable: true,
    });
  }
  return target as never;
}
