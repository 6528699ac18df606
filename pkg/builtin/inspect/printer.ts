// Walks a value: custom inspectors, proxies, cycles and depth.

import { brandOf, constructorName, proxyDetails } from "natives";
import { Brand } from "../core/brand.enum.ts";
import { layOut } from "./layout.ts";
import { printProperty } from "./members.ts";
import { classNameOf, type Identity, isBuiltIn, prefixOf } from "./naming.ts";
import type { Options, Run, Shape, Stylize } from "./options.ts";
import { printPrimitive } from "./primitives.ts";
import { shapeOf } from "./shapes.ts";

export const custom = Symbol.for("nodejs.util.inspect.custom");

/** Output at one indentation past which nothing more is opened; V8's strings end at 2 ** 29. */
const maxOutput = 2 ** 27;

export class Printer implements Run {
  indent = 0;
  path: object[] = [];
  circular: Map<object, number> | undefined = undefined;
  lastLevel = 0;
  spent: number[] = [];

  constructor(
    readonly options: Options,
    readonly stylize: Stylize,
    private readonly inspect: unknown,
  ) {}

  print(value: unknown, level: number, indentBy: number): string {
    this.indent += indentBy;
    const isObject = typeof value === "object" ? value !== null : typeof value === "function";
    const text = isObject ? this.reference(value as object, level) : printPrimitive(this, value);
    this.indent -= indentBy;
    return text;
  }

  private tooDeep(level: number): boolean {
    return this.options.depth !== null && level > this.options.depth;
  }

  private reference(value: object, level: number, receiver = value): string {
    const brand: Brand = brandOf(value);
    if (brand === Brand.Proxy) return this.proxy(value, level, receiver);
    const customised = this.options.customInspect ? this.customised(value, level, receiver) : undefined;
    if (customised !== undefined) return customised;
    if (!this.path.includes(value)) return this.object(value, brand, level);
    this.circular ??= new Map();
    if (!this.circular.has(value)) this.circular.set(value, this.circular.size + 1);
    return this.stylize(`[Circular *${this.circular.get(value)}]`, "special");
  }

  /** No trap runs: the target is printed. */
  private proxy(value: object, level: number, receiver: object): string {
    const [target, handler] = proxyDetails(value) as [object | null, object];
    if (target === null) return this.stylize("<Revoked Proxy>", "special");
    if (!this.options.showProxy) {
      const text = this.reference(target, level, receiver);
      const speaksForItself = brandOf(target) !== Brand.Proxy && this.options.customInspect && custom in target;
      return speaksForItself ? text : this.stylize("Proxy(", "special") + text + this.stylize(")", "special");
    }
    if (this.tooDeep(level)) return this.stylize("Proxy [Array]", "special");
    const parts = [this.print(target, level + 1, 2), this.print(handler, level + 1, 2)];
    return layOut(this, { base: "", open: "Proxy [", close: "]", keys: [] }, parts, level + 1);
  }

  private customised(value: object, level: number, receiver: object): string | undefined {
    const method = (value as { [custom]?: unknown })[custom];
    if (typeof method !== "function" || method === this.inspect) return;
    if (Object.getOwnPropertyDescriptor(value, "constructor")?.value?.prototype === value) return;
    const depth = this.options.depth === null ? null : this.options.depth - level;
    const result: unknown = method.call(
      receiver,
      depth,
      { stylize: this.stylize, ...this.options, depth },
      this.inspect,
    );
    if (result === receiver) return;
    if (typeof result === "object") return this.print(result, level, 0);
    return `${result}`.replaceAll("\n", `\n${" ".repeat(this.indent)}`);
  }

  private identify(value: object, level: number): Identity {
    const className = classNameOf(value, (prototype) => {
      if (this.tooDeep(level)) return "Complex prototype";
      return new Printer({ ...this.options, customInspect: false, depth: -1 }, this.stylize, this.inspect).print(
        prototype,
        0,
        0,
      );
    });
    const tag = (value as { [Symbol.toStringTag]?: unknown })[Symbol.toStringTag];
    if (typeof tag !== "string" || tag === className) return { className, tag: "" };
    const own = Object.getOwnPropertyDescriptor(value, Symbol.toStringTag);
    return { className, tag: own && (own.enumerable || this.options.showHidden) ? "" : tag };
  }

  private object(value: object, brand: Brand, level: number): string {
    const identity = this.identify(value, level);
    const kind = identity.className ?? (brand === Brand.ModuleNamespace ? "Module" : constructorName(value));
    const shape = shapeOf(this, value, brand, identity, kind, level);
    if (typeof shape === "string") return shape;
    const inherited = this.options.showHidden && !this.tooDeep(level) ? this.inherited(value, level) : undefined;
    if (!shape.items && shape.keys.length === 0 && !inherited?.length) return shape.open + shape.close;
    if (this.tooDeep(level)) {
      const name = prefixOf(identity, kind).trimEnd();
      return this.stylize(identity.className === null ? name : `[${name}]`, "special");
    }
    const { indent } = this;
    const depth = this.path.push(value);
    this.lastLevel = level + 1;
    let members: string[];
    try {
      members = this.members(value, brand, shape, level + 1);
    } catch (error) {
      if (!(error instanceof RangeError) || !error.message.startsWith("Maximum call stack")) throw error;
      this.indent = indent;
      return this.stylize(
        `[${kind}: Inspection interrupted prematurely. Maximum call stack size exceeded.]`,
        "special",
      );
    } finally {
      this.path.length = depth - 1;
    }
    return this.finish(value, shape, inherited ? members.concat(inherited) : members, level + 1);
  }

  private members(value: object, brand: Brand, shape: Shape, level: number): string[] {
    const members = shape.items?.(level) ?? [];
    for (const key of shape.keys) {
      try {
        members.push(printProperty(this, value, key, level, shape.list !== undefined));
      } catch (error) {
        if (brand !== Brand.ModuleNamespace || !(error instanceof ReferenceError)) throw error;
        members.push(`${String(key)}: ${this.stylize("<uninitialized>", "special")}`);
      }
    }
    return members;
  }

  /** The getters and data of the three nearest prototypes that a program wrote. */
  private inherited(value: object, level: number): string[] {
    const printed: string[] = [];
    const seen = new Set(Reflect.ownKeys(value)).add("constructor");
    let link = Object.getPrototypeOf(value);
    this.path.push(value);
    for (let count = 0; link !== null && count < 3; count++, link = Object.getPrototypeOf(link)) {
      if (isBuiltIn(Object.getOwnPropertyDescriptor(link, "constructor")?.value)) break;
      for (const key of Reflect.ownKeys(link)) {
        if (seen.has(key) || typeof Object.getOwnPropertyDescriptor(link, key)?.value === "function") continue;
        seen.add(key);
        printed.push(printProperty(this, link, key, level + 1, false, value));
      }
    }
    this.path.pop();
    return printed;
  }

  private finish(value: object, shape: Shape, members: string[], level: number): string {
    const { options, indent } = this;
    const number = this.circular?.get(value);
    if (number !== undefined) {
      const label = this.stylize(`<ref *${number}>`, "special");
      if (options.compact === true) shape.open = `${label} ${shape.open}`;
      else shape.base = shape.base ? `${label} ${shape.base}` : label;
    }
    let ordered = members;
    if (options.sorted) {
      const fixed = shape.list ? members.length - shape.keys.length : 0;
      ordered = members
        .slice(0, fixed)
        .concat(members.slice(fixed).sort(options.sorted === true ? undefined : options.sorted));
    }
    const text = layOut(this, shape, ordered, level);
    this.spent[indent] = (this.spent[indent] ?? 0) + text.length;
    if (this.spent[indent] > maxOutput) options.depth = -1;
    return text;
  }
}
