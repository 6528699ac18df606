import {
  abortError,
  type Signal,
  validateAbortSignal,
  validateBoolean,
  validateNumber,
  validateObject,
} from "../errors/errors.ts";
import * as timers from "./timers.ts";

interface Options {
  signal?: Signal | undefined;
  ref?: boolean | undefined;
}

function check(options: Options, delay?: number): void {
  if (delay !== undefined) validateNumber(delay, "delay");
  validateObject(options, "options");
  validateAbortSignal(options.signal, "options.signal");
  if (options.ref !== undefined) validateBoolean(options.ref, "options.ref");
  if (options.signal?.aborted) throw abortError(options.signal.reason);
}

/** An immediate if `delay` is null. */
function wait<T>(delay: number | undefined | null, value: T, options: Options): Promise<T> {
  return new Promise((resolve, reject) => {
    check(options, delay ?? undefined);
    const { signal } = options;
    const fire = () => {
      signal?.removeEventListener("abort", abort);
      resolve(value);
    };
    const timer = delay === null ? timers.setImmediate(fire) : timers.setTimeout(fire, delay);
    const abort = () => {
      if (timer instanceof timers.Timeout) timers.clearTimeout(timer);
      else timers.clearImmediate(timer);
      reject(abortError(signal?.reason));
    };
    if (options.ref === false) timer.unref();
    signal?.addEventListener("abort", abort, { once: true });
  });
}

async function* ticks<T>(delay: number | undefined, value: T, options: Options): AsyncGenerator<T> {
  check(options, delay);
  const { signal } = options;
  let owed = 0;
  let wake: ((value: unknown) => void) | undefined;
  const timer = timers.setInterval(() => {
    owed++;
    wake?.(undefined);
  }, delay);
  const abort = () => {
    timers.clearInterval(timer);
    wake?.(undefined);
  };
  if (options.ref === false) timer.unref();
  signal?.addEventListener("abort", abort, { once: true });
  try {
    while (!signal?.aborted) {
      if (owed === 0) await new Promise((resolve) => (wake = resolve));
      for (; owed > 0; owed--) yield value;
    }
    throw abortError(signal.reason);
  } finally {
    timers.clearInterval(timer);
    signal?.removeEventListener("abort", abort);
  }
}

export default {
  setTimeout: <T>(delay?: number, value?: T, options: Options = {}) => wait(delay ?? undefined, value, options),
  setImmediate: <T>(value?: T, options: Options = {}) => wait(null, value, options),
  setInterval: <T>(delay?: number, value?: T, options: Options = {}) => ticks(delay, value, options),
  scheduler: {
    wait: (delay: number, options: Options = {}) => wait(delay, undefined, options),
    yield: () => wait(null, undefined, {}),
  },
};
