import assert from "node:assert";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";

test("reads", async () => {
  for (let i = 0; i < 2000 * SCALE; i++) {
    assert.strictEqual(await readFile("package.json", "utf8"), readFileSync("package.json", "utf8"));
  }
});
