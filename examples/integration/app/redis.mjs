import { once } from "node:events";
import { connect } from "node:net";

/** Sends one command on a connection of its own. Understands every reply but arrays. */
export async function redis(host, ...words) {
  const socket = connect(6379, host);
  await once(socket, "connect");
  const parts = words.map((word) => `$${Buffer.byteLength(`${word}`)}\r\n${word}\r\n`);
  socket.end(`*${words.length}\r\n${parts.join("")}`);
  const reply = Buffer.concat(await socket.toArray()).toString();
  const head = reply.slice(1, reply.indexOf("\r\n"));
  if (reply[0] === "-") throw new Error(head);
  if (reply[0] === ":") return Number(head);
  if (reply[0] === "$") return head === "-1" ? null : reply.slice(head.length + 3, -2);
  return head;
}
