test("waits", async () => {
  const count = 20000 * SCALE;
  await Promise.all(Array.from({ length: count }, (_, i) => new Promise((resolve) => setTimeout(resolve, i % 10))));
  for (let i = 0; i < count; i++) clearTimeout(setTimeout(() => {}, 1000));
  for (let i = 0; i < count; i++) await new Promise((resolve) => setImmediate(resolve));
});
