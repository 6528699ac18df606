import assert from "node:assert";
import { readFile, rm, writeFile } from "node:fs/promises";

test("reads", async () => {
  await writeFile("large.bin", Buffer.alloc(16 << 20, 1));
  for (let i = 0; i < 5 * SCALE; i++) assert.strictEqual((await readFile("large.bin")).length, 16 << 20);
  await rm("large.bin");
});
