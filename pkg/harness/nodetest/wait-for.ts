// t.waitFor, on the real timers.

import { validateFunction, validateNumber, validateObject } from "../../builtin/errors/errors.ts";
import { clearTimeout, setTimeout, type Timeout } from "../../builtin/timers/timers.ts";

const maxDelay = 2 ** 31 - 1;

/** Calls `condition` until it neither throws nor rejects. */
export function waitFor(condition: unknown, options: unknown = {}): Promise<unknown> {
  validateFunction(condition, "condition");
  validateObject(options, "options");
  const { interval = 50, timeout = 1000 } = options as Record<string, unknown>;
  validateNumber(interval, "options.interval", 0, maxDelay);
  validateNumber(timeout, "options.timeout", 0, maxDelay);
  return new Promise((resolve, reject) => {
    let lastFailure: { cause: unknown } | undefined;
    let retry: Timeout | undefined;
    let expired = false;
    const limit = setTimeout(() => {
      expired = true;
      clearTimeout(retry);
      reject(new Error("waitFor() timed out", lastFailure));
    }, timeout);
    const attempt = async (): Promise<void> => {
      try {
        resolve(await condition());
        clearTimeout(limit);
      } catch (cause) {
        lastFailure = { cause };
        if (!expired) retry = setTimeout(attempt, interval);
      }
    };
    attempt();
  });
}
