import assert from "node:assert";
import { once } from "node:events";
import { createServer } from "node:http";

test("fetches", async () => {
  const server = createServer((request, response) => response.end(JSON.stringify({ path: request.url })));
  await once(server.listen(0, "127.0.0.1"), "listening");
  for (let i = 0; i < 500 * SCALE; i++) {
    const response = await fetch(`http://127.0.0.1:${server.address().port}/${i}`);
    assert.strictEqual((await response.json()).path, `/${i}`);
  }
  server.close().closeAllConnections();
});
