import { now } from "natives";
import { reportError } from "../core/core.ts";
import { invalidArgType, nodeError, type Signal, validateAbortSignal } from "../errors/errors.ts";
import { defineConstants, defineInterface, needArguments } from "./interface.ts";

export interface EventInit {
  bubbles?: boolean;
  cancelable?: boolean;
  composed?: boolean;
}

/** Own properties, so that deep comparisons tell events apart. */
const ownType = Symbol("type");
const ownDetail = Symbol("detail");

interface EventState {
  bubbles: boolean;
  cancelable: boolean;
  composed: boolean;
  canceled: boolean;
  trusted: boolean;
  dispatching: boolean;
  passive: boolean;
  /** 1 after stopPropagation, 2 after stopImmediatePropagation. */
  stopped: number;
  target: EventTarget | null;
}

let stateOf: (event: unknown) => EventState | undefined;

/** `performance.now()` as it was when the native clock read `time`. */
function sinceOrigin(time: number): number {
  const clock = (globalThis as { performance?: { now(): number } }).performance;
  return Math.max(0, (clock?.now() ?? 0) - (now() - time));
}

export class Event {
  declare [ownType]: string;
  readonly #state: EventState;
  readonly #made = now();
  #timeStamp: number | undefined;

  static {
    stateOf = (event) => (typeof event === "object" && event !== null && #state in event ? event.#state : undefined);
  }

  constructor(...args: [type: string, init?: EventInit | null]) {
    needArguments(args.length, "type");
    const init = args[1];
    if (init != null && Object(init) !== init) throw invalidArgType("options", "object", init);
    this[ownType] = `${args[0]}`;
    this.#state = {
      bubbles: !!init?.bubbles,
      cancelable: !!init?.cancelable,
      composed: !!init?.composed,
      canceled: false,
      trusted: false,
      dispatching: false,
      passive: false,
      stopped: 0,
      target: null,
    };
  }

  get type(): string {
    return this[ownType];
  }
  get target(): EventTarget | null {
    return this.#state.target;
  }
  get srcElement(): EventTarget | null {
    return this.#state.target;
  }
  get currentTarget(): EventTarget | null {
    return this.#state.dispatching ? this.#state.target : null;
  }
  get eventPhase(): number {
    return this.#state.dispatching ? 2 : 0;
  }
  get bubbles(): boolean {
    return this.#state.bubbles;
  }
  get cancelable(): boolean {
    return this.#state.cancelable;
  }
  get composed(): boolean {
    return this.#state.composed;
  }
  get defaultPrevented(): boolean {
    return this.#state.canceled;
  }
  get isTrusted(): boolean {
    return this.#state.trusted;
  }
  get timeStamp(): number {
    this.#timeStamp ??= sinceOrigin(this.#made);
    return this.#timeStamp;
  }
  get returnValue(): boolean {
    return !this.#state.canceled;
  }
  set returnValue(value: boolean) {
    if (!value) this.preventDefault();
  }
  get cancelBubble(): boolean {
    return this.#state.stopped > 0;
  }
  set cancelBubble(value: boolean) {
    if (value) this.stopPropagation();
  }

  composedPath(): EventTarget[] {
    return this.#state.dispatching ? [this.#state.target as EventTarget] : [];
  }
  preventDefault(): void {
    if (this.#state.cancelable && !this.#state.passive) this.#state.canceled = true;
  }
  stopPropagation(): void {
    this.#state.stopped ||= 1;
  }
  stopImmediatePropagation(): void {
    this.#state.stopped = 2;
  }
  initEvent(type: string, bubbles = false, cancelable = false): void {
    if (this.#state.dispatching) return;
    this[ownType] = `${type}`;
    const fresh = { bubbles: !!bubbles, cancelable: !!cancelable, canceled: false, stopped: 0 };
    Object.assign(this.#state, fresh);
  }
}

export class CustomEvent<T = unknown> extends Event {
  declare [ownDetail]: T | null;

  constructor(...args: [type: string, init?: EventInit & { detail?: T }]) {
    super(...args);
    this[ownDetail] = args[1]?.detail ?? null;
  }

  get detail(): T | null {
    return this[ownDetail];
  }
}

export type EventListener = ((event: never) => unknown) | { handleEvent(event: never): unknown };

export interface ListenerOptions {
  capture?: boolean;
  once?: boolean;
  passive?: boolean;
  signal?: Signal;
}

interface Listener {
  capture: boolean;
  once: boolean;
  passive: boolean;
}

/** The listeners for one type. Capturing ones come first, and each map is in the order of adding. */
type Phases = [capturing: Map<EventListener, Listener> | undefined, bubbling: Map<EventListener, Listener> | undefined];

let phasesOf: (target: EventTarget, type: string) => Phases | undefined;

export class EventTarget {
  #listeners: Map<string, Phases> | undefined;

  static {
    phasesOf = (target, type) => target.#listeners?.get(type);
  }

  addEventListener(...args: [type: string, callback: EventListener | null, options?: boolean | ListenerOptions]): void {
    needArguments(args.length, "type", "listener");
    const [name, callback, given] = args;
    const options: ListenerOptions = Object(given) === given ? (given as ListenerOptions) : { capture: !!given };
    const listener = { capture: !!options.capture, once: !!options.once, passive: !!options.passive };
    const signal = options.signal;
    validateAbortSignal(signal, "options.signal");
    if (callback == null || signal?.aborted) return;
    if (Object(callback) !== callback) throw invalidArgType("listener", "EventListener", callback);

    const type = `${name}`;
    this.#listeners ??= new Map();
    const phases = this.#listeners.get(type) ?? [undefined, undefined];
    this.#listeners.set(type, phases);
    const phase = listener.capture ? 0 : 1;
    phases[phase] ??= new Map();
    const known = phases[phase];
    if (known.has(callback)) return;
    known.set(callback, listener);
    signal?.addEventListener("abort", () => known.get(callback) === listener && known.delete(callback), { once: true });
  }

  removeEventListener(type: string, callback: EventListener | null, options?: boolean | ListenerOptions): void {
    const capture = Object(options) === options ? (options as ListenerOptions).capture : options;
    if (callback) phasesOf(this, `${type}`)?.[capture ? 0 : 1]?.delete(callback);
  }

  dispatchEvent(event: Event): boolean {
    return dispatch(this, event, false);
  }
}

function dispatch(target: EventTarget, event: Event, trusted: boolean): boolean {
  const state = stateOf(event);
  if (!state) throw invalidArgType("event", "Event", event);
  if (state.dispatching) {
    throw nodeError(Error, "ERR_EVENT_RECURSION", `The event "${event[ownType]}" is already being dispatched`);
  }
  const phases = phasesOf(target, event[ownType]) ?? [];
  state.target = target;
  state.trusted = trusted;
  state.dispatching = true;
  for (const known of phases) {
    if (!known || state.stopped) continue;
    for (const [callback, listener] of [...known]) {
      if (state.stopped === 2) break;
      if (known.get(callback) !== listener) continue;
      if (listener.once) known.delete(callback);
      state.passive = listener.passive;
      try {
        if (typeof callback === "function") callback.call(target, event as never);
        else callback.handleEvent?.(event as never);
      } catch (error) {
        reportError(error);
      }
    }
  }
  state.dispatching = state.passive = false;
  state.stopped = 0;
  return !state.canceled;
}

/** Dispatches an event that the platform made. */
export function fire(target: EventTarget, event: Event): void {
  dispatch(target, event, true);
}

/** For `getEventListeners` of node:events. */
export function listenersOf(target: EventTarget, type: string): EventListener[] {
  return (phasesOf(target, type) ?? []).flatMap((known) => [...(known?.keys() ?? [])]);
}

export type EventHandler = ((event: never) => unknown) | null;

/** Adds an `on<type>` property for each type. */
export function defineHandlers(prototype: EventTarget, ...types: string[]): void {
  for (const type of types) {
    const handlers = new WeakMap<EventTarget, EventHandler>();
    function relay(this: EventTarget, event: never): void {
      handlers.get(this)?.call(this, event);
    }
    Object.defineProperty(prototype, `on${type}`, {
      enumerable: true,
      configurable: true,
      get(this: EventTarget) {
        return handlers.get(this) ?? null;
      },
      set(this: EventTarget, handler: unknown) {
        const callable = typeof handler === "function";
        handlers.set(this, callable ? (handler as EventHandler) : null);
        if (callable) this.addEventListener(type, relay);
        else this.removeEventListener(type, relay);
      },
    });
  }
}

defineInterface(Event, "Event", ["type", "defaultPrevented", "cancelable", "timeStamp"]);
defineConstants(Event, { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 });
defineInterface(CustomEvent, "CustomEvent", ["type", "detail", "defaultPrevented", "cancelable", "timeStamp"]);
defineInterface(EventTarget, "EventTarget");
