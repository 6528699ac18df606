// scripts/check-image.sh runs this folder's files inside the image.
import { assertEquals, assertRejects, assertStringIncludes } from "avril:assert";
import { readTextFile, writeTextFile } from "avril:fs";
import { run } from "avril:std";
import { test } from "avril:test";

test("is not root", async () => assertEquals((await run("id", ["-un"]).text()).trim(), "nobody"));

test("has the project on a read-only mount", async () => {
  await assertRejects(() => writeTextFile("new.txt", ""), { code: "EROFS" });
});

test("has CA certificates", async () => {
  assertStringIncludes(await readTextFile("/etc/ssl/certs/ca-certificates.crt"), "BEGIN CERTIFICATE");
});
