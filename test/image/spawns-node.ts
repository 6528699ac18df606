import { assertEquals } from "avril:assert";
import { run } from "avril:std";
import { test } from "avril:test";

test("spawns node", async () => assertEquals(await run("node", ["-p", "process.release.name"]).text(), "node\n"));
