import assert from "node:assert";

test("converts", () => {
  for (let i = 0; i < 20000 * SCALE; i++) {
    const text = `message number ${i} with a tail of ordinary length`;
    const joined = Buffer.concat([Buffer.from(text), Buffer.alloc(4)]);
    joined.writeUInt32BE(i, text.length);
    assert.strictEqual(Buffer.from(joined.toString("base64"), "base64").toString("utf8", 0, text.length), text);
  }
});
