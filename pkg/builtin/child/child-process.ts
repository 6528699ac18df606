import * as ops from "ops:child";
import { nextTick, ref, unref, whenDone } from "../core/core.ts";
import { abortError } from "../errors/errors.ts";
import { EventEmitter } from "../events/emitter.ts";
import { Pipe } from "../fs/pipe.ts";
import { signalName, signalNumber } from "../process/signals.ts";
import { Duplex } from "../stream/node-stream.ts";
import { clearTimeout, setTimeout } from "../timers/timers.ts";
import type { Connected } from "./channel.ts";
import { type Plan, type SpawnError, spawnError } from "./command.ts";

/** Node reports these failures to start with an "error" event, and throws the others. */
const reportedLater = ["EACCES", "EAGAIN", "EMFILE", "ENFILE", "ENOENT"];

export class ChildProcess extends EventEmitter implements Connected {
  connected = false;
  signalCode: string | null = null;
  exitCode: number | null = null;
  killed = false;
  spawnfile: string | null = null;
  declare spawnargs: string[];
  declare pid: number | undefined;
  declare stdin: Duplex | null;
  declare stdout: Duplex | null;
  declare stderr: Duplex | null;
  declare stdio: (Duplex | null)[];
  #handle = 0;
  #waiting: Promise<unknown> | undefined;
  /** The process itself, and each stream from it. */
  #unclosed = 1;
  readonly #sources: Pipe[] = [];

  static start(plan: Plan): ChildProcess {
    const child = new ChildProcess();
    child.#start(plan);
    child.#limit(plan);
    return child;
  }

  #start({ command, channel, options }: Plan): void {
    this.spawnfile = command.file;
    this.spawnargs = command.argv;
    let pipes: number[] | undefined;
    try {
      ({ handle: this.#handle, pid: this.pid, pipes } = ops.spawn(command));
      const waiting = ops.wait(this.#handle);
      this.#waiting = waiting;
      whenDone(waiting, (error, exit) => {
        if (error) return;
        // Much code counts on having had the output by the time of "exit".
        for (const source of this.#sources) source.pull();
        nextTick(() => this.#exited(exit.code ?? null, signalName(exit.signal)));
      });
      nextTick(() => this.emit("spawn"));
    } catch (thrown) {
      const error = spawnError(thrown, "spawn", command);
      if (!reportedLater.includes(error.code)) throw error;
      nextTick(() => this.#exited(error.errno, null, error));
    }
    this.stdio = command.stdio.map(({ kind }, i) => (kind === "pipe" ? this.#open(i, pipes?.[i]) : null));
    [this.stdin, this.stdout, this.stderr] = this.stdio;
    if (channel >= 0 && pipes) {
      this.#unclosed++;
      const { attachChannel } = require("./channel.ts") as typeof import("./channel.ts");
      const { pipe } = attachChannel(this, pipes[channel], options.serialization, () => this.#closed());
      this.#sources.push(pipe.ref());
    }
  }

  /** A child that did not start has streams all the same. */
  #open(index: number, fd: number | undefined): Duplex {
    const ways = { readable: index > 0, writable: index === 0 || index > 2 };
    const empty = { ...ways, allowHalfOpen: false, read: () => stream.push(null), write() {} };
    const stream: Duplex = fd === undefined ? new Duplex(empty) : new Pipe(fd, ways);
    if (index === 0) return stream;
    this.#unclosed++;
    if (stream instanceof Pipe) this.#sources.push(stream);
    return stream.on("close", () => this.#closed());
  }

  #limit({ options: { timeout, signal }, killSignal }: Plan): void {
    if (this.#handle === 0) return;
    if (timeout) {
      const timer = setTimeout(() => this.kill(killSignal), timeout);
      this.once("exit", () => clearTimeout(timer));
    }
    const abort = () => this.kill(killSignal) && this.emit("error", abortError(signal?.reason));
    if (signal?.aborted) {
      nextTick(abort);
    } else if (signal) {
      signal.addEventListener("abort", abort, { once: true });
      this.once("exit", () => signal.removeEventListener("abort", abort));
    }
  }

  #exited(code: number | null, signal: string | null, failure?: SpawnError): void {
    this.#handle = 0;
    this.exitCode = code;
    this.signalCode = signal;
    this.stdin?.destroy();
    if (failure) this.emit("error", failure);
    else this.emit("exit", code, signal);
    // Output that nobody reads is dropped, so that "close" can follow.
    nextTick(() => {
      for (const stream of this.stdio) if (stream?.readable && stream.listenerCount("readable") === 0) stream.resume();
    });
    this.#closed();
  }

  #closed(): void {
    if (--this.#unclosed === 0) this.emit("close", this.exitCode, this.signalCode);
  }

  kill(signal: string | number = "SIGTERM"): boolean {
    const number = signalNumber(signal);
    if (this.#handle === 0) return false;
    try {
      ops.signalChild(this.#handle, number);
    } catch (error) {
      this.emit("error", error);
      return false;
    }
    this.killed = true;
    return true;
  }

  ref(): void {
    if (this.#waiting) ref(this.#waiting);
  }

  unref(): void {
    if (this.#waiting) unref(this.#waiting);
  }

  [Symbol.dispose](): void {
    if (!this.killed) this.kill();
  }
}
