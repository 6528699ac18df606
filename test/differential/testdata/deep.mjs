// Prints the verdicts of assert's deep comparisons on random pairs of values. The argument is the seed.
//
// Both values of a pair are built from the same stream of choices, and a few choices of the second are
// changed, so that most pairs are equal or nearly so.

import assert from "node:assert";
import { isDeepStrictEqual } from "node:util";

function generator(seed) {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

const symbols = [Symbol("s"), Symbol("t")];
const primitives = [0, -0, 1, 2, Number.NaN, "", "0", "1", "a", true, false, undefined, 0n, 1n, symbols[0], generator];
const names = ["a", "b", "c", "0", "length", "constructor", "message", ...symbols];
class Point {}
class List extends Array {}
class Fault extends Error {}
const views = [Uint8Array, Int8Array, Uint16Array, Float32Array, Float64Array];

function build(choose, shuffle, depth, parents = []) {
  const pick = (list) => list[choose(list.length)];
  const some = (make) => Array.from({ length: choose(4) }, make);
  if (depth === 0 || choose(4) === 0) return pick(primitives);
  const child = (parent) => build(choose, shuffle, depth - 1, parent ? [...parents, parent] : parents);
  // Node's loose comparison accepts anything where an array expects null, so arrays get none.
  const field = (parent) => (choose(12) === 0 ? null : child(parent));
  const fill = (target) => {
    for (const [name, value, kind] of shuffle(
      some((_, i) => [names[(choose(3) * 3 + i) % 9], field(target), choose(9)]),
    )) {
      if (!Object.hasOwn(target, name)) Reflect.defineProperty(target, name, { value, enumerable: kind > 0 });
    }
    return target;
  };
  const decorate = (target) =>
    choose(5) === 0 ? Object.assign(target, { [pick(["x", symbols[1]])]: field() }) : target;
  const numbers = () => some(() => pick([0, -0, 1, 255, Number.NaN]));
  return pick([
    () => fill({}),
    () => fill({}),
    () => fill(pick([new Point(), Object.create(null), Object.create({ a: 1 }), { [Symbol.toStringTag]: "Tag" }])),
    () => decorate(some(() => child())),
    () => decorate(pick([Array, List]).from(some(() => child()))),
    () => Object.assign(new Array(3), { [choose(3)]: child() }),
    () => decorate(new Set(shuffle(some(() => child())))),
    () => decorate(new Map(shuffle(some((_, i) => [choose(2) ? { i, key: child() } : ["a", "b", "c"][i], field()])))),
    () => new Set(shuffle(Array.from({ length: 24 }, (_, i) => ({ i: i >> 1, bit: i % 8 ? 0 : choose(2) })))),
    () => decorate(new Date(pick([0, 1, Number.NaN]))),
    () => decorate(Object.assign(new RegExp(pick(["a", "b"]), pick(["", "g"])), { lastIndex: choose(2) })),
    () => decorate(new (pick([Error, TypeError, Fault]))(pick(["", "x"]), choose(2) ? { cause: field() } : undefined)),
    () => new AggregateError(some(() => child())),
    () => decorate(Object(pick(primitives.slice(0, -1)))),
    () => decorate(pick(views).from(numbers())),
    () => pick([Buffer.from(numbers()), new Uint8Array(300).fill(1, choose(300))]),
    () => Uint8Array.from(numbers()).buffer,
    () => new URL(pick(["http://a.test/", "http://a.test/b"])),
    () => pick([new WeakMap(), new WeakSet(), Promise.resolve(), new Proxy({ a: 1 }, {}), new Proxy([1], {})]),
    () => parents[0] ?? {},
  ])();
}

const holds = (method, a, b) => {
  try {
    assert[method](a, b, new Error());
    return "y";
  } catch {
    return "n";
  }
};

const random = generator(Number(process.argv[2]));
const lines = [];
for (let i = 0; i < 10_000; i++) {
  const seed = random(2 ** 32);
  const second = generator(seed);
  const rate = [1e9, 40, 10][i % 3];
  const mutated = (bound) => {
    const choice = second(bound);
    return random(rate) === 0 ? random(bound) : choice;
  };
  const rotate = (list) => [...list.splice(random(list.length + 1)).reverse(), ...list];
  const a = build(generator(seed), (list) => list, 1 + (i % 4));
  const b = build(mutated, rotate, 1 + (i % 4));
  const methods = ["deepEqual", "deepStrictEqual", "partialDeepStrictEqual"];
  const verdicts = methods.map((method) => `${method} ${holds(method, a, b)}${holds(method, b, a)}`);
  lines.push(`${i} ${verdicts.join(" ")} skipPrototype ${isDeepStrictEqual(a, b, true)}`);
  // A second argument names a pair to show.
  if (process.argv[3] === `${i}`) console.dir([a, b], { depth: 10, showHidden: true });
}
console.log(lines.join("\n"));
