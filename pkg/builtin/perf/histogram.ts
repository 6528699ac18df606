import { now } from "natives";
import { outOfRange, validateInteger, validateNumber } from "../errors/errors.ts";
import { clearInterval, setInterval, type Timeout } from "../timers/timers.ts";

/** What Node's reports as the minimum of nothing. */
const emptyMin = 2 ** 63;

export class Histogram {
  /** How often each value was recorded. */
  #counts = new Map<number, number>();
  #previous: number | undefined;
  readonly exceeds = 0;

  record(value: number | bigint): void {
    if (typeof value !== "bigint") validateInteger(value, "val", 1);
    this.#counts.set(Number(value), (this.#counts.get(Number(value)) ?? 0) + 1);
  }

  /** Records the nanoseconds since the last call. */
  recordDelta(): void {
    const time = now();
    if (this.#previous !== undefined) this.record(Math.max(Math.round((time - this.#previous) * 1e6), 1));
    this.#previous = time;
  }

  add(other: Histogram): void {
    for (const [value, count] of [...other.#counts]) this.#counts.set(value, (this.#counts.get(value) ?? 0) + count);
  }

  reset(): void {
    this.#counts.clear();
    this.#previous = undefined;
  }

  #sum(term: (value: number) => number): number {
    return [...this.#counts].reduce((sum, [value, count]) => sum + term(value) * count, 0);
  }

  #sorted(): number[] {
    return [...this.#counts.keys()].sort((a, b) => a - b);
  }

  get count(): number {
    return this.#sum(() => 1);
  }

  get min(): number {
    return this.#sorted()[0] ?? emptyMin;
  }

  get max(): number {
    return this.#sorted().at(-1) ?? 0;
  }

  get mean(): number {
    return this.#sum((value) => value) / this.count;
  }

  get stddev(): number {
    const { mean } = this;
    return Math.sqrt(this.#sum((value) => (value - mean) ** 2) / this.count);
  }

  percentile(percent: number): number {
    validateNumber(percent, "percentile");
    if (!(percent > 0 && percent <= 100)) throw outOfRange("percentile", "> 0 && <= 100", percent);
    let rank = Math.max(Math.round((percent / 100) * this.count), 1);
    for (const value of this.#sorted()) {
      rank -= this.#counts.get(value) as number;
      if (rank <= 0) return value;
    }
    return 0;
  }

  get percentiles(): Map<number, number> {
    return new Map([
      [0, this.min],
      ...[50, 75, 90, 99, 100].map((percent) => [percent, this.percentile(percent)] as const),
    ]);
  }
}

export function monitorEventLoopDelay({ resolution = 10 }: { resolution?: number } = {}): Histogram {
  validateInteger(resolution, "options.resolution", 1);
  const histogram = new Histogram();
  let timer: Timeout | undefined;
  function setRunning(running: boolean): boolean {
    if (running === (timer !== undefined)) return false;
    clearInterval(timer);
    timer = running ? setInterval(() => histogram.recordDelta(), resolution).unref() : undefined;
    return true;
  }
  const disable = () => setRunning(false);
  return Object.assign(histogram, { enable: () => setRunning(true), disable, [Symbol.dispose]: disable });
}
