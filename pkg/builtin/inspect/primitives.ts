import { plural, type Run } from "./options.ts";

function escapeCharacter(character: string): string {
  const named = "\b\t\n\f\r\\'".indexOf(character);
  if (named >= 0) return `\\${"btnfr\\'"[named]}`;
  const code = character.charCodeAt(0);
  return code > 0xff ? `\\u${code.toString(16)}` : `\\x${code.toString(16).toUpperCase().padStart(2, "0")}`;
}

/** Uses the first kind of quote that the text does not hold. */
export function quote(text: string): string {
  if (!/[^ -&(-[\]-~]/.test(text)) return `'${text}'`;
  let mark = "'";
  if (text.includes("'")) {
    if (!text.includes('"')) mark = '"';
    else if (!text.includes("`") && !text.includes("${")) mark = "`";
  }
  return mark + text.replace(mark === "'" ? /[\p{Cc}\p{Cs}\\']/gu : /[\p{Cc}\p{Cs}\\]/gu, escapeCharacter) + mark;
}

export function printNumber(value: number | bigint, separate: boolean): string {
  const text = Object.is(value, -0) ? "-0" : `${value}`;
  const suffix = typeof value === "bigint" ? "n" : "";
  if (!separate || !/^[-\d.]+$/.test(text)) return text + suffix;
  const [whole, fraction] = text.split(".");
  const first = whole[0] === "-" ? 1 : 0;
  const cut = first + ((whole.length - first) % 3 || 3);
  const grouped = whole.slice(0, cut) + whole.slice(cut).replace(/.../g, "_$&");
  return grouped + (fraction ? `.${fraction.replace(/...(?!$)/g, "$&_")}` : suffix);
}

function printString({ options, indent }: Run, value: string, stylize: Run["stylize"]): string {
  const limit = options.maxStringLength ?? Infinity;
  const text = value.length > limit ? value.slice(0, limit) : value;
  const rest = value.length > limit ? `... ${plural(value.length - limit, "more character")}` : "";
  if (options.compact === true || text.length <= 16 || text.length <= options.breakLength - indent - 4) {
    return stylize(quote(text), "string") + rest;
  }
  const lines = text.split(/(?<=\n)/).map((line) => stylize(quote(line), "string"));
  return lines.join(` +\n${" ".repeat(indent + 2)}`) + rest;
}

export function printPrimitive(run: Run, value: unknown, stylize = run.stylize): string {
  switch (typeof value) {
    case "string":
      return printString(run, value, stylize);
    case "number":
    case "bigint":
      return stylize(printNumber(value, run.options.numericSeparator), typeof value);
    default:
      return stylize(String(value), value === null ? "null" : typeof value);
  }
}
