/**
 * Shortening and following links, through fetch. The tests are independent, so they overlap.
 */
import { strictEqual } from "node:assert";
import { after, before, suite, test } from "node:test";
import { type ContextWithServers, startApp, teardown } from "./servers.ts";

suite("links through fetch", { concurrency: true }, (ctx: ContextWithServers) => {
  before(() => startApp(ctx));
  after(() => teardown(ctx));

  async function shorten(url: string): Promise<string> {
    const response = await fetch(`${ctx.url}/links`, { method: "POST", body: new URLSearchParams({ url }) });
    strictEqual(response.status, 201);
    return (await response.json()).path;
  }

  test("a short link leads to its target", async () => {
    const response = await fetch(ctx.url + (await shorten(`${ctx.url}/health`)));
    strictEqual(response.url, `${ctx.url}/health`);
  });

  test("links made at once get different paths", async () => {
    const paths = await Promise.all(Array.from({ length: 20 }, (_, i) => shorten(`${ctx.url}/page/${i}`)));
    strictEqual(new Set(paths).size, 20);
  });
});
