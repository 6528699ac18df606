// Prints what Buffer, path, url, parseArgs and inspect make of seeded random input.

import path from "node:path";
import querystring from "node:querystring";
import { StringDecoder } from "node:string_decoder";
import url from "node:url";
import { inspect, parseArgs } from "node:util";

process.noDeprecation = true;
let seed = Number(process.argv[2]);

function random(below) {
  seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
  return (seed >>> 8) % below;
}

const pick = (...items) => items[random(items.length)];
const some = (most, make) => Array.from({ length: random(most) }, make);
const text = (most, ...pieces) => some(most, () => pick(...pieces)).join("");
const bytes = (most) => Buffer.from(some(most, () => pick(0, 97, 98, 0xe2, 0x82, 0xac, 0xf0, 0x9f, 0xd8, 0xdc, 0xff)));
const index = () => pick(undefined, null, Number.NaN, -3, 0, 1, 1.5, 2, 5, 20);

function show(name, run, ...args) {
  const input = JSON.stringify(args);
  try {
    console.log(name, input, JSON.stringify(run(...args)));
  } catch (error) {
    console.log(name, input, error.code);
  }
}

function buffers() {
  const encoding = pick("utf8", "hex", "base64", "base64url", "latin1", "ascii", "utf16le");
  const words = () => text(pick(8, 400), "a", "Y", "=", "0f", "-", "/", " ", "é", "€", "😀", "\n");
  show("from", (...args) => Buffer.from(...args).toString("hex"), words(), encoding);
  show("toString", (source, ...args) => source.toString(...args), bytes(pick(9, 400)), encoding, index(), index());
  show("write", (target, ...args) => [target.write(...args), target], bytes(9), words(), index(), index(), encoding);
  show("copy", (source, ...args) => [source.copy(...args), args[0]], bytes(9), bytes(9), index(), index(), index());
  for (const method of ["indexOf", "lastIndexOf"]) {
    show(method, (source, ...args) => source[method](...args), bytes(12), pick("", "ab", 353, bytes(3)), index());
  }
  const decoder = new StringDecoder(encoding);
  show(
    "decode",
    (...chunks) => chunks.map((chunk) => decoder.write(chunk)).join("") + decoder.end(),
    bytes(5),
    bytes(5),
  );
}

function paths() {
  const any = () => text(7, "/", "/", ".", "..", "a", "bc", ".x");
  const windows = () => pick("", "C:", "C:\\", "d:/", "\\\\srv\\share\\") + text(6, "\\", "/", ".", "..", "a", ".x");
  for (const name of ["normalize", "dirname", "basename", "extname", "isAbsolute"]) {
    show(name, path[name], any());
    show(name, path.win32[name], windows());
  }
  for (const name of ["join", "resolve", "relative"]) show(name, path[name], any(), any());
  for (const name of ["join", "resolve"]) show(name, path.win32[name], windows(), windows());
}

function urls() {
  const start = pick("", "http://", "HTTP://", "file://", "foo://", "mailto:", "http:", "//", "/");
  const host = pick("", "a.com", "u:p@B.com:80", "[::1]:8", "é.com/");
  const rest = text(7, "/", "x", "..", "?", "#", "a=1", "&", " ", "%20", "\\", "@", '"');
  show("parse", url.parse, start + host + rest, pick(true, false), pick(true, false));
  const reference = () => pick("http://a/", "https://u:p@b:8/", "file:///", "/", "") + text(5, "x/", "y", "./", "../");
  show("resolve", url.resolve, reference(), reference() + pick("", "?q", "#h"));
  show("pathToFileURL", url.pathToFileURL, `/${text(6, ...' "#%?[\\]^`{|}~\né😀a')}`);
  show("querystring", querystring.parse, text(9, "a", "=", "&", "+", "%", "%20", "%c3%a9", "%e9"));
}

function commandLines() {
  const options = { file: { type: "string", short: "f" }, on: { type: "boolean", short: "o", multiple: true } };
  const args = some(4, () =>
    pick("-f", "-o", "-of", "-ofx", "--file", "--file=1", "--no-on", "--on=1", "x", "--", "-z"),
  );
  const config = { args, options, strict: pick(true, false), allowNegative: pick(true, false) };
  show("parseArgs", parseArgs, { ...config, allowPositionals: true, tokens: true });
}

class Point {
  x = 1;
}

function value(depth) {
  const inner = () => value(depth - 1);
  const leaves = [
    () => pick(null, undefined, true, -0, 1e21, 5n, Symbol("s"), Point, Math.max, new Date(random(1e6))),
    () => text(pick(4, 40), "a", "word ", "'", '"', "\n", "日本", "\x01"),
    () => some(130, () => random(pick(10, 1e5))),
    () => some(30, () => text(6, "a", "bb", "日")),
    () => pick(bytes(60), new Uint16Array(random(20))),
  ];
  function record() {
    const object = pick({}, new Point(), Object.create(null));
    for (const item of some(6, inner)) object[pick("a", "long_key_name", "a-b", "1", Symbol("k"))] = item;
    return random(8) ? object : Object.assign(object, { self: object });
  }
  const branches = [
    record,
    record,
    () => some(9, inner),
    () => Object.assign(some(4, inner), { 7: 1, key: inner() }),
    () => new Map(some(4, () => [value(0), inner()])),
    () => new Set(some(5, inner)),
  ];
  return pick(...leaves, ...(depth > 0 ? branches : []))();
}

function inspections() {
  const layout = pick({}, { compact: true }, { compact: false, sorted: true }, { compact: 1, breakLength: 40 });
  const extras = pick({}, { depth: null }, { depth: 0 }, { colors: true }, { maxArrayLength: 3, maxStringLength: 5 });
  console.log(inspect(value(random(5)), { ...layout, ...extras }));
}

for (let i = 0; i < 500; i++) for (const area of [buffers, paths, urls, commandLines, inspections]) area();
