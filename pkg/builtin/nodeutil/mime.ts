// MIME types, parsed as the WHATWG's MIME Sniffing standard says.

import { nodeError } from "../errors/errors.ts";

const notToken = /[^!#$%&'*+.^_`|~\w-]/;
const notQuotable = /[^\t -~\x80-\xff]/;

function checked(text: string, what: string, whole: string, forbidden = notToken): string {
  const at = text.search(forbidden);
  if (at < 0 && (text !== "" || forbidden === notQuotable)) return text;
  const message = `The MIME syntax for a ${what} in "${whole}" is invalid${at < 0 ? "" : ` at ${at}`}`;
  throw nodeError(TypeError, "ERR_INVALID_MIME_SYNTAX", message);
}

export class MIMEParams {
  readonly #values = new Map<string, string>();

  get(name: string): string | null {
    return this.#values.get(`${name}`) ?? null;
  }

  has(name: string): boolean {
    return this.#values.has(`${name}`);
  }

  set(name: string, value: string): void {
    this.#values.set(
      checked(`${name}`, "parameter name", name),
      checked(`${value}`, "parameter value", value, notQuotable),
    );
  }

  delete(name: string): void {
    this.#values.delete(`${name}`);
  }

  keys(): Iterator<string> {
    return this.#values.keys();
  }

  values(): Iterator<string> {
    return this.#values.values();
  }

  entries(): Iterator<[string, string]> {
    return this.#values.entries();
  }

  [Symbol.iterator](): Iterator<[string, string]> {
    return this.entries();
  }

  toString(): string {
    const quoted = (value: string) =>
      value === "" || notToken.test(value) ? `"${value.replace(/["\\]/g, "\\$&")}"` : value;
    return Array.from(this.#values, ([name, value]) => `${name}=${quoted(value)}`).join(";");
  }

  toJSON(): string {
    return this.toString();
  }
}

export class MIMEType {
  #type: string;
  #subtype: string;
  readonly #params = new MIMEParams();

  constructor(input: string) {
    const text = `${input}`;
    const [, type = "", subtype = "", rest = ""] = /^([^/]*)\/([^;]*)(.*)$/s.exec(text.trim()) ?? [];
    this.#type = checked(type, "type", text).toLowerCase();
    this.#subtype = checked(subtype.trimEnd(), "subtype", text).toLowerCase();
    for (const [, key, quoted, bare] of rest.matchAll(
      /;[\t\n\r ]*([^;=]*)(?:=(?:"((?:[^"\\]|\\.?)*)[^;]*|([^;]*)))?/gs,
    )) {
      const name = key.toLowerCase();
      const value = quoted?.replace(/\\(.)/gs, "$1") ?? (bare?.trimEnd() || undefined);
      if (value === undefined || name === "" || notToken.test(name) || notQuotable.test(value)) continue;
      if (!this.#params.has(name)) this.#params.set(name, value);
    }
  }

  get type(): string {
    return this.#type;
  }

  set type(value: string) {
    this.#type = checked(`${value}`, "type", value).toLowerCase();
  }

  get subtype(): string {
    return this.#subtype;
  }

  set subtype(value: string) {
    this.#subtype = checked(`${value}`, "subtype", value).toLowerCase();
  }

  get essence(): string {
    return `${this.#type}/${this.#subtype}`;
  }

  get params(): MIMEParams {
    return this.#params;
  }

  toString(): string {
    const params = `${this.#params}`;
    return params ? `${this.essence};${params}` : this.essence;
  }

  toJSON(): string {
    return this.toString();
  }
}
