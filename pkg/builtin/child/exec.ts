// The forms that gather a child's output for a callback.

import { Buffer } from "../buffer/buffer.ts";
import { type AnyFunction, nodeError, validateFunction, validateString } from "../errors/errors.ts";
import type { Duplex } from "../stream/node-stream.ts";
import { clearTimeout, setTimeout } from "../timers/timers.ts";
import { ChildProcess } from "./child-process.ts";
import { maxBufferOf, plan, type SpawnOptions } from "./command.ts";

/** Takes (args?, options?, callback?), where any of them may also be null. */
function sortArguments(rest: unknown[]): [unknown[], SpawnOptions, AnyFunction | undefined] {
  const args = Array.isArray(rest[0]) || rest[0] == null ? rest.shift() : undefined;
  const options = typeof rest[0] === "function" ? undefined : rest.shift();
  const callback = rest[0] ?? undefined;
  if (callback !== undefined) validateFunction(callback, "callback");
  return [(args ?? []) as unknown[], (typeof options === "string" ? {} : (options ?? {})) as SpawnOptions, callback];
}

/** Returns the function that gives all that was kept. */
function gather(stream: Duplex, encoding: unknown, limit: number, overflow: () => void): () => string | Buffer {
  const chunks: (string | Buffer)[] = [];
  let size = 0;
  if (Buffer.isEncoding(encoding)) stream.setEncoding(encoding as string);
  stream.on("data", (chunk: string | Buffer) => {
    const room = limit - size;
    size += Buffer.byteLength(chunk, stream.readableEncoding ?? undefined);
    chunks.push(size > limit ? (chunk.slice(0, Math.max(room, 0)) as string | Buffer) : chunk);
    if (size > limit) overflow();
  });
  return () => (stream.readableEncoding ? chunks.join("") : Buffer.concat(chunks as Buffer[]));
}

export function execFile(file: string, ...rest: unknown[]): ChildProcess {
  const [args, options, callback] = sortArguments(rest);
  const { encoding = "utf8", timeout } = options;
  const maxBuffer = maxBufferOf(options);
  const planned = plan(file, args, { ...options, stdio: "pipe" });
  const child = ChildProcess.start({ ...planned, options: { ...planned.options, timeout: 0 } });
  const streams = { stdout: child.stdout as Duplex, stderr: child.stderr as Duplex };
  const cmd = [file, ...args].join(" ");
  let failure: Error | undefined;
  let finished = false;

  // Closing the streams keeps a grandchild that holds them from delaying the callback.
  const closeStreams = () => [streams.stdout.destroy(), streams.stderr.destroy()];
  const stop = () => closeStreams() && child.kill(planned.killSignal);
  const timer = timeout ? setTimeout(stop, timeout) : undefined;
  const [stdout, stderr] = Object.entries(streams).map(([name, stream]) =>
    gather(stream, encoding, maxBuffer, () => {
      failure ??= nodeError(RangeError, "ERR_CHILD_PROCESS_STDIO_MAXBUFFER", `${name} maxBuffer length exceeded`);
      stop();
    }),
  );
  function finish(code?: number | null, signal?: string | null): void {
    if (finished) return;
    finished = true;
    clearTimeout(timer);
    const output = [stdout(), stderr()];
    if (code !== 0) {
      const details = { code, killed: child.killed, signal };
      failure ??= Object.assign(new Error(`Command failed: ${cmd}\n${output[1]}`), details);
    }
    callback?.(failure ? Object.assign(failure, { cmd }) : null, ...output);
  }
  return child.on("close", finish).on("error", (error: Error) => {
    failure = error;
    closeStreams();
    finish();
  });
}

export function exec(command: string, ...rest: unknown[]): ChildProcess {
  validateString(command, "command");
  const [, options, callback] = sortArguments([null, ...rest]);
  return execFile(command, { ...options, shell: typeof options.shell === "string" ? options.shell : true }, callback);
}
