// Prints what each call of node:assert throws, or that it throws nothing.

import assert, { Assert, AssertionError, strict } from "node:assert";

const raise = (value) => () => {
  throw value;
};
const coded = Object.assign(new TypeError("bad input"), { code: "E_BAD", info: { n: 1 } });
const range = (length, changed) => Array.from({ length }, (_, i) => (i === changed ? -1 : i));

const calls = [
  () => assert(0),
  () => assert.ok([1].includes(2) && ")"),
  () => assert.ok(),
  () => assert.ok(false, "own words"),
  () => assert.ok(false, coded),
  () => strict(null),
  () => assert.equal(1, "1"),
  () => assert.equal(Number.NaN, Number.NaN),
  () => assert.equal(1, 2),
  () => assert.equal(1),
  () => assert.equal(1, 2, "%s is not %d", "one", 2),
  () => assert.equal(1, 2, (actual, expected) => `${actual} or ${expected}`),
  () => assert.equal(1, 2, 3),
  () => assert.notEqual(1, "1"),
  () => strict.equal(1, "1"),
  () => assert.strictEqual(0, -0),
  () => assert.strictEqual(1, 2, "own words"),
  () => assert.strictEqual("hello world", "hello there"),
  () => assert.strictEqual("one\ntwo\nthree", "one\n2\nthree"),
  () => assert.strictEqual({ a: 1 }, { a: 1 }),
  () => assert.strictEqual({ a: 1 }, { a: 2 }),
  () => assert.strictEqual(undefined, { a: 2 }),
  () => assert.notStrictEqual(1, 1),
  () => assert.notStrictEqual("long enough", "long enough"),
  () => assert.notStrictEqual(range, range),
  () => assert.deepEqual({ a: 1 }, { a: 2 }),
  () => assert.notDeepEqual({ a: 1 }, { a: 1 }),
  () => assert.notDeepEqual({ a: 1 }, { a: "1" }),
  () => assert.deepStrictEqual({ a: 1, b: [1, 2] }, { a: 1, b: [1, 3] }),
  () => assert.deepStrictEqual(new Map([[1, 2]]), new Map([[1, 3]])),
  () => assert.deepStrictEqual(range(18, 15), range(18)),
  () => assert.deepStrictEqual([1, 2], [1, 2, 3]),
  () => assert.deepStrictEqual(new Error("a"), new Error("b")),
  () => assert.notDeepStrictEqual(range(60), range(60)),
  () => assert.partialDeepStrictEqual({ a: 1, b: 2 }, { a: 1 }),
  () => assert.partialDeepStrictEqual({ a: 1 }, { a: 2 }),
  () => assert.match("abc", /x/),
  () => assert.match(1, /x/),
  () => assert.match("abc", "abc"),
  () => assert.doesNotMatch("abc", /b/),
  () => assert.doesNotMatch("abc", /b/, "own words"),
  () => assert.fail(),
  () => assert.fail("own words"),
  () => assert.fail(coded),
  () => assert.ifError(null),
  () => assert.ifError(0),
  () => assert.ifError(coded),
  () => assert.throws(() => {}),
  () => assert.throws(() => {}, TypeError, "own words"),
  () => assert.throws(raise(undefined)),
  () => assert.throws(1),
  () => assert.throws(raise(coded), 1),
  () => assert.throws(raise(coded), "bad input"),
  () => assert.throws(raise(coded), "one", "two"),
  () => assert.throws(raise(coded), {}),
  () => assert.throws(raise(coded), Error),
  () => assert.throws(raise(coded), RangeError),
  () => assert.throws(raise("text"), RangeError),
  () => assert.throws(raise(coded), /^TypeError: bad/),
  () => assert.throws(raise(coded), /good/),
  () => assert.throws(raise(coded), () => 1),
  () => assert.throws(raise(coded), { name: "TypeError", message: /bad/, info: { n: 1 } }),
  () => assert.throws(raise(coded), { code: "E_GOOD" }, "own words"),
  () => assert.throws(raise(coded), { missing: undefined }, "own words"),
  () => assert.throws(raise(coded), new TypeError("bad input")),
  () => assert.throws(raise(coded), new RangeError("bad input"), "own words"),
  () => assert.throws(raise(1), { code: 1 }),
  () => assert.doesNotThrow(raise(coded)),
  () => assert.doesNotThrow(raise(coded), RangeError),
  () => assert.doesNotThrow(raise(coded), /bad/, "own words"),
  () => assert.rejects(Promise.resolve()),
  () => assert.rejects(Promise.reject(coded), { code: "E_BAD" }),
  () => assert.rejects(raise(coded)),
  () => assert.rejects(() => 1),
  () => assert.rejects(1),
  () => assert.doesNotReject(async () => raise(coded)()),
  () => new Assert().equal(1, "1"),
  () => new Assert({ strict: false }).equal(1, "1"),
  () => new Assert({ skipPrototype: true }).deepEqual(Object.create(null), {}),
  () => new Assert({ diff: "none" }),
  raise(new AssertionError({ actual: 1, expected: 2, operator: "<" })),
  () => new AssertionError(),
];

for (const [i, call] of calls.entries()) {
  try {
    await call();
    console.log(i, "passes");
  } catch (error) {
    console.log(i, error.name, error.code, error.operator, error.generatedMessage, Object.keys(error).join());
    console.log(error.message);
  }
}
