import { mkdirs, readTextFile, remove } from "avril:fs";
import { pledge } from "avril:std";
import { test } from "avril:test";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { assertEquals, assertRejects } from "@std/assert";
import { download, sortedItems } from "./stock.ts";

test("downloads and sorts the supplier's stock", async () => {
  const stock = await readTextFile("fixtures/stock.txt");
  const supplier = createServer((_request, response) => response.end(stock));
  await new Promise<void>((listening) => supplier.listen(0, "127.0.0.1", listening));
  const { port } = supplier.address() as AddressInfo;
  await mkdirs("out");
  try {
    await download(`http://127.0.0.1:${port}`, "out/stock.txt");
    assertEquals(await sortedItems("out/stock.txt"), ["apple", "fig", "pear"]);
  } finally {
    supplier.close();
    await remove("out", { recursive: true });
  }
});

test("can start no program after a pledge", async () => {
  pledge({ read: ["fixtures"] });
  await assertRejects(() => sortedItems("fixtures/stock.txt"), Error, "given up by pledge()");
});
