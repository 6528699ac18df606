import { nextTick } from "../core/core.ts";
import { type Callback, Duplex, type DuplexOptions } from "./node-stream.ts";

/** Two streams, each of which reads what the other writes. */
export function duplexPair(options?: DuplexOptions): Duplex[] {
  const blocked: (Callback | undefined)[] = [];
  const sides: Duplex[] = [0, 1].map(
    (side) =>
      new Duplex({
        ...options,
        read() {
          const resume = blocked[1 - side];
          blocked[1 - side] = undefined;
          resume?.();
        },
        write(chunk, _encoding, done) {
          if (chunk?.length === 0) return nextTick(done);
          blocked[side] = done;
          sides[1 - side].push(chunk);
        },
        final(done) {
          sides[1 - side].on("end", done).push(null);
        },
      }),
  );
  return sides;
}
