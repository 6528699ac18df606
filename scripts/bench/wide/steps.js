// Bun's own API has no steps, so it does the same work without reporting them.
const step = (t, name, fn) => (t?.step ? t.step(name, fn) : t?.test ? t.test(name, fn) : fn());
const descend = (t, depth) => depth > 0 && step(t, `depth ${depth}`, (inner) => descend(inner, depth - 1));

test("nests", async (...args) => {
  for (let i = 0; i < 20 * SCALE; i++) await descend(args[0], 50);
});
