import {
  invalidArgType,
  invalidArgValue,
  nodeError,
  validateArray,
  validateBoolean,
  validateObject,
  validateString,
} from "../errors/errors.ts";

interface Declared {
  type: "string" | "boolean";
  short?: string;
  multiple?: boolean;
  default?: unknown;
}

interface Config {
  args?: string[];
  options?: Record<string, Declared>;
  strict?: boolean;
  allowPositionals?: boolean;
  allowNegative?: boolean;
  tokens?: boolean;
}

interface OptionToken {
  kind: "option";
  name: string;
  rawName: string;
  index: number;
  value: string | undefined;
  inlineValue: boolean | undefined;
}

type Token =
  OptionToken | { kind: "positional"; index: number; value: string } | { kind: "option-terminator"; index: number };
type Table = Map<string, Declared>;

function validateDeclared(declared: Declared, at: string): void {
  validateObject(declared, at);
  const { type, short, multiple } = declared;
  if (type !== "string" && type !== "boolean") throw invalidArgType(`${at}.type`, "('string|boolean')", type);
  if (short !== undefined) validateString(short, `${at}.short`);
  if (short !== undefined && short.length !== 1)
    throw invalidArgValue(`${at}.short`, short, "must be a single character");
  if (multiple !== undefined) validateBoolean(multiple, `${at}.multiple`);
  if (declared.default === undefined) return;
  if (multiple) validateArray(declared.default, `${at}.default`);
  for (const [i, value] of (multiple ? (declared.default as unknown[]) : [declared.default]).entries()) {
    if (typeof value !== type) throw invalidArgType(`${at}.default${multiple ? `[${i}]` : ""}`, type, value);
  }
}

function tokenize(args: string[], table: Table): Token[] {
  const tokens: Token[] = [];
  const wantsValue = (name: string) => table.get(name)?.type === "string";
  let ended = false;
  for (let next = 0; next < args.length;) {
    const index = next++;
    const arg = args[index];
    const option = (name: string, rawName: string, inline: string | undefined) => {
      const value = inline ?? (wantsValue(name) && next < args.length ? args[next++] : undefined);
      tokens.push({
        kind: "option",
        name,
        rawName,
        index,
        value,
        inlineValue: value === undefined ? undefined : inline !== undefined,
      });
    };
    if (ended || arg.length < 2 || arg[0] !== "-") {
      tokens.push({ kind: "positional", index, value: arg });
    } else if (arg === "--") {
      ended = true;
      tokens.push({ kind: "option-terminator", index });
    } else if (arg[1] === "-") {
      const equals = arg.indexOf("=", 3);
      const rawName = equals < 0 ? arg : arg.slice(0, equals);
      option(rawName.slice(2), rawName, equals < 0 ? undefined : arg.slice(equals + 1));
    } else {
      for (let i = 1; i < arg.length; i++) {
        const name = [...table].find(([, declared]) => declared.short === arg[i])?.[0] ?? arg[i];
        option(name, `-${arg[i]}`, (wantsValue(name) && arg.slice(i + 1)) || undefined);
        if (wantsValue(name)) break;
      }
    }
  }
  return tokens;
}

function checkUse(
  { name, rawName, value, inlineValue }: OptionToken,
  declared: Declared | undefined,
  positionals: boolean,
): void {
  if (!declared) {
    const hint = `. To specify a positional argument starting with a '-', place it at the end of the command after '--', as in '-- ${JSON.stringify(rawName)}`;
    throw nodeError(
      TypeError,
      "ERR_PARSE_ARGS_UNKNOWN_OPTION",
      `Unknown option '${rawName}'${positionals ? hint : ""}`,
    );
  }
  const refuse = (message: string) => nodeError(TypeError, "ERR_PARSE_ARGS_INVALID_OPTION_VALUE", `Option '${message}`);
  const spellings = `${declared.short ? `-${declared.short}, ` : ""}--${name}`;
  if (declared.type === "string" && value === undefined) throw refuse(`${spellings} <value>' argument missing`);
  if (declared.type === "boolean" && value !== undefined) throw refuse(`${spellings}' does not take an argument`);
  if (inlineValue !== false || !/^-./.test(value as string)) return;
  const forms = `'--${name}=-XYZ'${rawName.startsWith("--") ? "" : ` or '${rawName}-XYZ'`}`;
  throw refuse(
    `${rawName}' argument is ambiguous.\nDid you forget to specify the option argument for '${rawName}'?\n` +
      `To specify an option argument starting with a dash use ${forms}.`,
  );
}

function ownArguments(): string[] {
  return (require("../process/node-process.ts") as typeof import("../process/node-process.ts")).process.argv.slice(2);
}

export function parseArgs(config: Config = {}): object {
  const { args = ownArguments(), options = {}, strict = true, tokens: wantTokens = false } = config;
  const { allowPositionals = !strict, allowNegative = false } = config;
  validateArray(args, "args");
  validateObject(options, "options");
  for (const [name, flag] of Object.entries({ strict, allowPositionals, allowNegative, tokens: wantTokens }))
    validateBoolean(flag, name);
  const table: Table = new Map(Object.entries(options));
  for (const [name, declared] of table) validateDeclared(declared, `options.${name}`);

  const values: Record<string, unknown> = Object.create(null);
  const positionals: string[] = [];
  const tokens = tokenize(args, table);
  for (const token of tokens) {
    if (token.kind === "positional" && !allowPositionals) {
      const message = `Unexpected argument '${token.value}'. This command does not take positional arguments`;
      throw nodeError(TypeError, "ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL", message);
    }
    if (token.kind === "positional") positionals.push(token.value);
    if (token.kind !== "option") continue;
    const negated = allowNegative && token.name.startsWith("no-") && token.value === undefined;
    if (negated && (!strict || table.get(token.name.slice(3))?.type === "boolean")) token.name = token.name.slice(3);
    const { name } = token;
    if (strict) checkUse(token, table.get(name), allowPositionals);
    const value = token.value ?? !negated;
    if (name === "__proto__") continue;
    const known = values[name];
    if (Array.isArray(known)) known.push(value);
    else values[name] = table.get(name)?.multiple ? [value] : value;
  }
  for (const [name, declared] of table) if (declared.default !== undefined) values[name] ??= declared.default;
  return wantTokens ? { values, positionals, tokens } : { values, positionals };
}
