import { assertEquals } from "avril:assert";
import { test } from "avril:test";

let free = 1;
const waiting: (() => void)[] = [];

async function withConnection<T>(work: () => Promise<T>): Promise<T> {
  if (free === 0) await new Promise<void>((resolve) => waiting.push(resolve));
  free--;
  const result = await work();
  free++;
  waiting.shift()?.();
  return result;
}

test("works after a failed query", async () => {
  await withConnection(() => Promise.reject(new Error("syntax error"))).catch(() => {});
  assertEquals(await withConnection(async () => 1), 1);
});
