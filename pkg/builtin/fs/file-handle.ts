import type { AnyFunction } from "../errors/errors.ts";
import { EventEmitter } from "../events/emitter.ts";
import { readTask, readvTask, writeTask, writevTask } from "./contents.ts";
import { promising } from "./deliver.ts";
import promises from "./node-fs-promises.ts";
import type { StreamOptions } from "./streams.ts";
import { fileTasks, loadStreams } from "./tasks.ts";

/** The calls that each handle has in flight, which its closing waits for. */
const inFlight = new WeakMap<FileHandle, Set<Promise<unknown>>>();

export class FileHandle extends EventEmitter {
  #fd: number;
  #closing: Promise<void> | undefined;

  constructor(fd: number) {
    super();
    this.#fd = fd;
    inFlight.set(this, new Set());
  }

  get fd(): number {
    return this.#fd;
  }

  /** A member of the instance, because Node's may be passed around unbound. */
  close = (): Promise<void> => {
    if (!this.#closing) {
      const fd = this.#fd;
      this.#fd = -1;
      this.#closing = Promise.allSettled(inFlight.get(this) ?? []).then(() => promising(fileTasks.close)(fd));
      this.emit("close");
    }
    return this.#closing;
  };

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  createReadStream(options?: StreamOptions) {
    return new (loadStreams().ReadStream)(undefined, { ...options, fd: this });
  }

  createWriteStream(options?: StreamOptions) {
    return new (loadStreams().WriteStream)(undefined, { ...options, fd: this });
  }

  readLines(options?: StreamOptions): unknown {
    const { createInterface } = (
      require("../readline/node-readline.ts") as typeof import("../readline/node-readline.ts")
    ).default;
    return createInterface({ input: this.createReadStream(options), crlfDelay: Number.POSITIVE_INFINITY });
  }

  readableWebStream({ autoClose = false } = {}): unknown {
    const { Readable } = require("../stream/node-stream.ts") as typeof import("../stream/node-stream.ts");
    return Readable.toWeb(this.createReadStream({ autoClose }));
  }
}

export function descriptorOf(handle: FileHandle): number {
  if (handle.fd === -1) throw Object.assign(new Error("file closed"), { code: "EBADF" });
  return handle.fd;
}

const methods: Record<string, AnyFunction> = {
  read: promising(readTask),
  readv: promising(readvTask),
  write: promising(writeTask),
  writev: promising(writevTask),
  stat: promising(fileTasks.fstat),
  sync: promising(fileTasks.fsync),
  datasync: promising(fileTasks.fdatasync),
  truncate: promising(fileTasks.ftruncate),
  chmod: promising(fileTasks.fchmod),
  chown: promising(fileTasks.fchown),
  utimes: promising(fileTasks.futimes),
  readFile: promises.readFile,
  writeFile: promises.writeFile,
  appendFile: promises.appendFile,
};

for (const [name, call] of Object.entries(methods)) {
  async function method(this: FileHandle, ...args: unknown[]): Promise<unknown> {
    const result = call(descriptorOf(this), ...args);
    inFlight.get(this)?.add(result);
    try {
      return await result;
    } finally {
      inFlight.get(this)?.delete(result);
    }
  }
  Object.defineProperty(FileHandle.prototype, name, { value: method, writable: true, configurable: true });
}
