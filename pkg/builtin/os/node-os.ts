import { tempRoot } from "ops:fs";
import { cpus, currentUser, errorNumbers, homedir, interfaces, load, parallelism, priority, uname } from "ops:os";
import { identity } from "ops:process";
import { notSupported, validateInteger } from "../errors/errors.ts";

let constants: object | undefined;

/** As in Node, `${os.hostname}` is the host's name. */
function printable<T>(read: () => T): () => T {
  return Object.assign(() => read(), { [Symbol.toPrimitive]: read });
}

export default {
  EOL: "\n",
  devNull: "/dev/null",
  arch: printable(() => identity().arch),
  platform: printable(() => identity().platform),
  endianness: printable(() => "LE"),
  type: printable(() => uname().type),
  hostname: printable(() => uname().hostname),
  release: printable(() => uname().release),
  version: printable(() => uname().version),
  machine: printable(() => uname().machine),
  totalmem: printable(() => load().total),
  freemem: printable(() => load().free),
  uptime: printable(() => load().uptime),
  availableParallelism: printable(parallelism),
  homedir: printable(homedir),
  tmpdir: printable(tempRoot),
  loadavg: () => load().averages,
  cpus: () => cpus(),
  networkInterfaces: () => interfaces(),
  userInfo: () => ({ ...currentUser(), shell: null }),
  getPriority(pid = 0): number {
    validateInteger(pid, "pid");
    return priority(pid);
  },
  setPriority(): never {
    throw notSupported("os.setPriority");
  },
  get constants(): object {
    constants ??= {
      errno: errorNumbers(),
      signals: (require("../process/signals.ts") as typeof import("../process/signals.ts")).signals,
      priority: {
        PRIORITY_LOW: 19,
        PRIORITY_BELOW_NORMAL: 10,
        PRIORITY_NORMAL: 0,
        PRIORITY_ABOVE_NORMAL: -7,
        PRIORITY_HIGH: -14,
        PRIORITY_HIGHEST: -20,
      },
    };
    return constants;
  },
};
