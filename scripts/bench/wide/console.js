test("logs", () => {
  for (let i = 0; i < 10000 * SCALE; i++) console.log("request", i, i % 10 ? "done" : { id: i, tags: ["a", "b"] });
});
