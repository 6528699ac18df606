import assert from "node:assert";

// sum(n) adds up n words of memory, wrapping around its one page.
const body = [
  1, 1, 127, 3, 64, 32, 1, 32, 0, 65, 252, 255, 3, 113, 40, 2, 0, 106, 33, 1, 32, 0, 65, 1, 107, 34, 0, 13, 0, 11, 32,
  1, 11,
];
const bytes = new Uint8Array([
  ...[
    0, 97, 115, 109, 1, 0, 0, 0, 1, 6, 1, 96, 1, 127, 1, 127, 3, 2, 1, 0, 5, 3, 1, 0, 1, 7, 7, 1, 3, 115, 117, 109, 0,
    0,
  ],
  ...[10, body.length + 2, 1, body.length, ...body],
]);

test("computes", async () => {
  for (let i = 0; i < 50 * SCALE; i++)
    assert.strictEqual((await WebAssembly.instantiate(bytes)).instance.exports.sum(2e6), 0);
});
