import assert from "node:assert";

test("parses", () => {
  for (let i = 0; i < 20000 * SCALE; i++) {
    const url = new URL(
      i % 4 ? `https://example.test:8080/items/${i}?page=${i}#top` : `../items/${i}?page=${i}`,
      "https://example.test/a/b",
    );
    assert.strictEqual(url.searchParams.get("page"), `${i}`);
  }
});
