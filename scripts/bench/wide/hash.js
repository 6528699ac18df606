import assert from "node:assert";
import { createHash } from "node:crypto";

test("hashes", () => {
  const large = Buffer.alloc(1 << 20);
  for (let i = 0; i < 20000 * SCALE; i++) {
    assert.strictEqual(
      createHash("sha256")
        .update(i % 1000 ? `item ${i}` : large)
        .digest("hex").length,
      64,
    );
  }
});
