import assert from "node:assert";

test("round trips", () => {
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  for (let i = 0; i < 20000 * SCALE; i++) {
    const text = `héllo ${i} `.repeat(i % 100 ? 3 : 1000);
    assert.strictEqual(decoder.decode(encoder.encode(text)).length, text.length);
  }
});
