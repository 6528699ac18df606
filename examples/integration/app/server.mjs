// A link shortener. HOST is where it listens, and REDIS_HOST is where it keeps the links.

import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { redis } from "./redis.mjs";

const { HOST, REDIS_HOST } = process.env;

async function answer(request) {
  if (request.url === "/health") return { status: 200, body: { store: await redis(REDIS_HOST, "PING") } };
  if (request.method === "POST" && request.url === "/links") {
    const url = new URLSearchParams(await text(request)).get("url");
    if (!URL.canParse(url)) return { status: 400, body: { error: "url must be absolute" } };
    const path = `/${(await redis(REDIS_HOST, "INCR", "last")).toString(36)}`;
    await redis(REDIS_HOST, "SET", path, new URL(url).href);
    return { status: 201, body: { path } };
  }
  const location = await redis(REDIS_HOST, "GET", request.url);
  return location ? { status: 302, headers: { location }, body: {} } : { status: 404, body: { error: "no such link" } };
}

createServer(async (request, response) => {
  const { status, headers, body } = await answer(request).catch((error) => ({
    status: 503,
    body: { error: error.message },
  }));
  console.log(request.method, request.url, status);
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}).listen(8080, HOST);
