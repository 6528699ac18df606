/**
 * The shortener reports an outage of Redis, and recovers without a restart of its own.
 */
import { strictEqual } from "node:assert";
import { after, before, suite, test } from "node:test";
import { type ContextWithServers, startApp, teardown } from "./servers.ts";

suite("store outage", (ctx: ContextWithServers) => {
  before(() => startApp(ctx));
  after(() => teardown(ctx));

  test("is unhealthy while Redis is down", async () => {
    await ctx.redis.stop();
    strictEqual((await fetch(`${ctx.url}/health`)).status, 503);
  });

  test("is healthy when Redis is back", async () => {
    await ctx.redis.restart();
    strictEqual((await fetch(`${ctx.url}/health`)).status, 200);
  });
});
