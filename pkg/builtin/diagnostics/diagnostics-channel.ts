import { type AnyFunction, invalidArgType, validateFunction } from "../errors/errors.ts";
import { Channel, channel } from "./channel.ts";

const phases = ["start", "end", "asyncStart", "asyncEnd", "error"] as const;
type Phase = (typeof phases)[number];
type Handlers = Partial<Record<Phase, AnyFunction>>;
type Trace = { result?: unknown; error?: unknown };

class TracingChannel {
  declare readonly start: Channel;
  declare readonly end: Channel;
  declare readonly asyncStart: Channel;
  declare readonly asyncEnd: Channel;
  declare readonly error: Channel;

  constructor(source: string | Record<Phase, Channel>) {
    if (typeof source !== "string" && (typeof source !== "object" || source === null)) {
      throw invalidArgType("nameOrChannels", ["string", "object", "TracingChannel"], source);
    }
    for (const phase of phases) {
      const value = typeof source === "string" ? channel(`tracing:${source}:${phase}`) : source[phase];
      if (!(value instanceof Channel)) throw invalidArgType(`nameOrChannels.${phase}`, ["Channel"], value);
      Object.defineProperty(this, phase, { value });
    }
  }

  get hasSubscribers(): boolean {
    return phases.some((phase) => this[phase].hasSubscribers);
  }

  subscribe(handlers: Handlers): void {
    for (const phase of phases) if (handlers[phase]) this[phase].subscribe(handlers[phase]);
  }

  unsubscribe(handlers: Handlers): boolean {
    return !phases.map((phase) => !handlers[phase] || this[phase].unsubscribe(handlers[phase])).includes(false);
  }

  #fail(trace: Trace, error: unknown): void {
    trace.error = error;
    this.error.publish(trace);
  }

  #span(trace: Trace, body: () => unknown): unknown {
    return this.start.runStores(trace, () => {
      try {
        return body();
      } catch (error) {
        this.#fail(trace, error);
        throw error;
      } finally {
        this.end.publish(trace);
      }
    });
  }

  traceSync(fn: AnyFunction, trace: Trace = {}, self?: unknown, ...args: unknown[]): unknown {
    if (!this.hasSubscribers) return fn.apply(self, args);
    return this.#span(trace, () => (trace.result = fn.apply(self, args)));
  }

  tracePromise(fn: AnyFunction, trace: Trace = {}, self?: unknown, ...args: unknown[]): unknown {
    if (!this.hasSubscribers) return fn.apply(self, args);
    const settled = () => {
      this.asyncStart.publish(trace);
      this.asyncEnd.publish(trace);
    };
    return this.#span(trace, () =>
      Promise.resolve(fn.apply(self, args)).then(
        (result) => {
          trace.result = result;
          settled();
          return result;
        },
        (error) => {
          this.#fail(trace, error);
          settled();
          throw error;
        },
      ),
    );
  }

  traceCallback(fn: AnyFunction, position = -1, trace: Trace = {}, self?: unknown, ...args: unknown[]): unknown {
    if (!this.hasSubscribers) return fn.apply(self, args);
    const callback = args.at(position);
    validateFunction(callback, "callback");
    const tracer = this;
    args.splice(position, 1, function (this: unknown, ...outcome: unknown[]) {
      if (outcome[0]) tracer.#fail(trace, outcome[0]);
      else trace.result = outcome[1];
      return tracer.asyncStart.runStores(trace, () => {
        try {
          return callback.apply(this, outcome);
        } finally {
          tracer.asyncEnd.publish(trace);
        }
      });
    });
    return this.#span(trace, () => fn.apply(self, args));
  }
}

export default {
  channel,
  hasSubscribers: (name: string) => channel(name).hasSubscribers,
  subscribe: (name: string, subscriber: AnyFunction) => channel(name).subscribe(subscriber),
  unsubscribe: (name: string, subscriber: AnyFunction) => channel(name).unsubscribe(subscriber),
  tracingChannel: (source: string | Record<Phase, Channel>) => new TracingChannel(source),
  Channel,
};
