import assert from "node:assert";
import { execFile } from "node:child_process";
import { promisify } from "node:util";

test("spawns", async () => {
  for (let i = 0; i < 50 * SCALE; i++)
    assert.strictEqual((await promisify(execFile)("echo", [`${i}`])).stdout, `${i}\n`);
});
