// What an object is called.

import { constructorName } from "natives";

export interface Identity {
  /** Null when no prototype names a constructor. */
  className: string | null;
  /** Symbol.toStringTag, if it says something new. */
  tag: string;
}

export function isInstance(value: unknown, type: unknown): boolean {
  try {
    return value instanceof (type as ObjectConstructor);
  } catch {
    return false;
  }
}

/** Whether a constructor is one of the language's own. */
export function isBuiltIn(type: unknown): boolean {
  return (
    typeof type === "function" &&
    /^function [A-Z]\w*\(\) \{ \[native code\] \}$/.test(Function.prototype.toString.call(type))
  );
}

export function classNameOf(value: object, showPrototype: (prototype: object) => string): string | null {
  for (let link: object | null = value; link !== null; link = Object.getPrototypeOf(link)) {
    if (link === Object.prototype && link !== value) return "Object";
    const type = Object.getOwnPropertyDescriptor(link, "constructor")?.value;
    if (typeof type === "function" && type.name !== "" && isInstance(value, type)) return String(type.name);
  }
  const prototype = Object.getPrototypeOf(value);
  if (prototype === null) return null;
  return `${constructorName(value)} <${classNameOf(prototype, showPrototype) ?? showPrototype(prototype)}>`;
}

/** The name before the brace, with a space after it. `kind` stands in for a missing class. */
export function prefixOf({ className, tag }: Identity, kind: string, size = ""): string {
  const name = className === null ? `[${kind}${size}: null prototype] ` : `${className}${size} `;
  if (tag === "" || tag === className) return name;
  const known = className ?? kind;
  const at = known.indexOf(tag);
  // A tag that is a whole word of the name, as Map is of SafeMap, adds nothing.
  return at >= 0 && !/^[^A-Z]/.test(known.slice(at + tag.length)) ? name : `${name}[${tag}] `;
}

export function functionName(value: object, kind: string, { className, tag }: Identity): string {
  const source = Function.prototype.toString.call(value);
  const tagged = tag !== "" && tag !== className ? ` [${tag}]` : "";
  const { name } = value as { name: string };
  if (/^class[\s{/]/.test(source) && !/^class\s*\(/.test(source)) {
    const own = (Object.hasOwn(value, "name") && String(name)) || "(anonymous)";
    const parent = className === null ? "[null prototype]" : Object.getPrototypeOf(value).name;
    const meta = className !== "Function" && className !== null ? ` [${className}]` : "";
    return `[class ${own}${meta}${tagged}${parent ? ` extends ${parent}` : ""}]`;
  }
  const label = `[${kind}${className === null ? " (null prototype)" : ""}${name === "" ? " (anonymous)" : `: ${String(name)}`}]`;
  return label + (className !== kind && className !== null ? ` ${className}` : "") + tagged;
}
