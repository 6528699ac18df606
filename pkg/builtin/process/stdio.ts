// The three standard streams. Output is written at once, so that it keeps its place among the test events.

import { write } from "ops:core";
import { terminalSize } from "ops:process";
import { watchOutput } from "../console/console.ts";
import type { Pipe } from "../fs/pipe.ts";
import { Writable } from "../stream/node-stream.ts";

export class Output extends Writable {
  readonly fd: number;
  readonly _isStdio = true;

  constructor(fd: number) {
    super({ decodeStrings: false });
    this.fd = fd;
  }

  override _write(chunk: string | Uint8Array, encoding: string, done: (error?: Error) => void): void {
    let data = chunk;
    if (typeof chunk === "string" && encoding !== "utf8") {
      data = (require("../buffer/buffer.ts") as typeof import("../buffer/buffer.ts")).Buffer.from(chunk, encoding);
    }
    if (write(this.fd, data)) done();
    else done(Object.assign(new Error("write EPIPE"), { errno: -32, code: "EPIPE", syscall: "write" }));
  }

  /** A pipeline into a standard stream must leave it usable. */
  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    done(error);
    this._undestroy();
  }
}

const terminal = () => require("../tty/streams.ts") as typeof import("../tty/streams.ts");

export function openOutput(fd: number): Output {
  const output = terminalSize(fd).length > 0 ? new (terminal().WriteStream)(fd) : new Output(fd);
  watchOutput(fd, output);
  return output;
}

export function openInput(): Pipe {
  const { Pipe } = require("../fs/pipe.ts") as typeof import("../fs/pipe.ts");
  const input =
    terminalSize(0).length > 0 ? new (terminal().ReadStream)(0) : new Pipe(0, { writable: false, lazy: true });
  return Object.assign(input, { fd: 0 });
}
