/**
 * The status codes and bodies of the API, through supertest.
 */
import { after, before, suite, test } from "node:test";
import request from "supertest";
import { type ContextWithServers, startApp, teardown } from "./servers.ts";

suite("links through supertest", (ctx: ContextWithServers) => {
  before(() => startApp(ctx));
  after(() => teardown(ctx));

  test("the first link is /1", async () => {
    await request(ctx.url)
      .post("/links")
      .type("form")
      .send({ url: "https://example.test/" })
      .expect(201, { path: "/1" });
    await request(ctx.url).get("/1").expect(302).expect("location", "https://example.test/");
  });

  test("a relative URL is refused", async () => {
    await request(ctx.url)
      .post("/links")
      .type("form")
      .send({ url: "nowhere" })
      .expect(400, /must be absolute/);
  });

  test("an unknown link is not found", async () => {
    await request(ctx.url).get("/zzz").expect("content-type", /json/).expect(404);
  });
});
