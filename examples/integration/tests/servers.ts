import { type Server, startServer } from "avril:fixture";
import type { SuiteContext } from "node:test";

export type ContextWithServers = SuiteContext & { redis: Server; app: Server; url: string };

export async function startRedis(ctx: ContextWithServers): Promise<void> {
  ctx.redis = await startServer({
    command: "redis-server",
    args: (address, dataDir) => ["--bind", address, "--port", 6379, "--dir", dataDir, "--appendonly", "yes"],
    ready: /Ready to accept connections/,
  });
}

export async function startApp(ctx: ContextWithServers): Promise<void> {
  await startRedis(ctx);
  ctx.app = await startServer({
    command: "node",
    args: [`${import.meta.dirname}/../app/server.mjs`],
    env: (address) => ({ HOST: address, REDIS_HOST: ctx.redis.address }),
    ready: (address) => `http://${address}:8080/health`,
  });
  ctx.url = `http://${ctx.app.address}:8080`;
}

/** Either server is missing if `before` failed. */
export async function teardown(ctx: ContextWithServers): Promise<void> {
  await ctx.app?.stop();
  await ctx.redis?.stop();
}
