import { AsyncResource } from "../asynchooks/async-hooks.ts";
import { type EmitterOptions, EventEmitter, type EventName } from "./emitter.ts";

/** An emitter whose listeners run in the async context where it was made. */
export class EventEmitterAsyncResource extends EventEmitter {
  readonly #resource: AsyncResource;

  constructor(given?: string | (EmitterOptions & { name?: string; triggerAsyncId?: number })) {
    const options = typeof given === "string" ? { name: given } : given;
    super(options);
    const name = options?.name ?? (new.target === EventEmitterAsyncResource ? undefined : new.target.name);
    this.#resource = Object.assign(new AsyncResource(name as string, options), { eventEmitter: this });
  }

  override emit(type: EventName, ...args: unknown[]): boolean {
    return this.#resource.runInAsyncScope(super.emit, this, type, ...args);
  }

  emitDestroy(): void {
    this.#resource.emitDestroy();
  }

  get asyncId(): number {
    return this.#resource.asyncId();
  }

  get triggerAsyncId(): number {
    return this.#resource.triggerAsyncId();
  }

  get asyncResource(): AsyncResource {
    return this.#resource;
  }
}
