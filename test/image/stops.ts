// Does what `docker stop` does, but only where process 1 is the container's avril.
import { assertEquals } from "avril:assert";
import { readTextFile } from "avril:fs";
import { run } from "avril:std";

assertEquals(await readTextFile("/proc/1/comm"), "avril\n");
console.log("stopping");
await run("sh", ["-c", "kill -TERM 1; sleep 10"]);
