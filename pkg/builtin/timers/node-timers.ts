import { withLazy } from "../errors/lazy.ts";
import { clearImmediate, clearInterval, clearTimeout, setImmediate, setInterval, setTimeout } from "./timers.ts";

export default withLazy(
  { setTimeout, clearTimeout, setImmediate, clearImmediate, setInterval, clearInterval },
  { promises: () => (require("./promises.ts") as typeof import("./promises.ts")).default },
);
