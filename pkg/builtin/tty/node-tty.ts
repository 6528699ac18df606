// node:tty. Colour libraries load it only for `isatty`, so the stream classes load later.

import { terminalSize } from "ops:process";
import { withLazy } from "../errors/lazy.ts";

const streams = () => require("./streams.ts") as typeof import("./streams.ts");

export default withLazy(
  { isatty: (fd: number) => (fd === 0 || fd === 1 || fd === 2) && terminalSize(fd).length > 0 },
  { ReadStream: () => streams().ReadStream, WriteStream: () => streams().WriteStream },
);
