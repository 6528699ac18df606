/**
 * Redis starts empty for each file, and keeps what was written across a restart.
 */
import { strictEqual } from "node:assert";
import { after, before, suite, test } from "node:test";
import { redis } from "../app/redis.mjs";
import { type ContextWithServers, startRedis, teardown } from "./servers.ts";

suite("redis persistence", (ctx: ContextWithServers) => {
  before(() => startRedis(ctx));
  after(() => teardown(ctx));

  test("starts empty", async () => {
    strictEqual(await redis(ctx.redis.address, "DBSIZE"), 0);
  });

  test("keeps a key across a restart", async () => {
    await redis(ctx.redis.address, "SET", "greeting", "héllo");
    await ctx.redis.restart();
    strictEqual(await redis(ctx.redis.address, "GET", "greeting"), "héllo");
  });
});
