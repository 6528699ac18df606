import { assertEquals } from "avril:assert";
import { test } from "avril:test";

async function take(queue: string[]): Promise<string | undefined> {
  while (queue.length === 0) await Promise.resolve();
  return queue.shift();
}

test("takes a job that arrives later", async () => {
  const queue: string[] = [];
  setTimeout(() => queue.push("job"), 10);
  assertEquals(await take(queue), "job");
});
