import assert from "node:assert";

test("compares", () => {
  const make = () =>
    Array.from({ length: 20000 * SCALE }, (_, id) => ({
      id,
      name: `n${id}`,
      at: new Date(id),
      tags: new Set([id]),
      list: [id, { id }],
    }));
  assert.deepStrictEqual(make(), make());
});
