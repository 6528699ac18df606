import assert from "node:assert";
import { once } from "node:events";
import { createServer, request } from "node:http";

test("posts", async () => {
  const server = createServer((incoming, response) => incoming.pipe(response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  for (let i = 0; i < 500 * SCALE; i++) {
    const [response] = await once(
      request({ host: "127.0.0.1", port: server.address().port, method: "POST" }).end(`${i}`),
      "response",
    );
    let body = "";
    for await (const chunk of response) body += chunk;
    assert.strictEqual(body, `${i}`);
  }
  server.close().closeAllConnections();
});
