// Reads a stream line by line. There is no line editing: a terminal's own does that.

import { now } from "natives";
import { StringDecoder } from "../buffer/string-decoder.ts";
import { nextTick } from "../core/core.ts";
import { nodeError, type Signal, validateAbortSignal } from "../errors/errors.ts";
import { EventEmitter } from "../events/emitter.ts";
import { addAbortListener, on } from "../events/node-events.ts";
import type { Readable } from "../stream/types.ts";
import type { Output } from "./cursor.ts";

export interface Options {
  input: Readable;
  output?: Output | undefined;
  terminal?: boolean | undefined;
  prompt?: string;
  crlfDelay?: number;
  signal?: Signal;
}

export class LineReader extends EventEmitter {
  readonly input: Readable;
  readonly output: Output | undefined;
  readonly terminal: boolean;
  readonly crlfDelay: number;
  line = "";
  cursor = 0;
  history: string[] = [];
  paused = false;
  closed = false;
  #prompt: string;
  #question: { query: string; answer: (line: string) => void } | undefined;
  #unfinished = "";
  /** When a chunk last ended in "\r", whose "\n" may come with the next. */
  #returnAt: number | undefined;
  #lines: AsyncIterableIterator<string> | undefined;
  readonly #decoder = new StringDecoder("utf8");

  constructor(first: Options | Readable, output?: Output, _completer?: unknown, terminal?: boolean) {
    super();
    const options: Options = first && "input" in first ? first : { input: first, output, terminal };
    const { input, signal } = options;
    validateAbortSignal(signal, "options.signal");
    this.input = input;
    this.output = options.output;
    this.terminal = options.terminal ?? !!options.output?.isTTY;
    this.crlfDelay = Math.max(100, options.crlfDelay || 0);
    this.#prompt = options.prompt ?? "> ";
    const listeners = Object.entries({
      data: (chunk: string | Uint8Array) => this.#take(chunk),
      error: (error: Error) => this.emit("error", error),
      end: () => {
        if (this.#unfinished !== "") this.emit("line", this.#unfinished);
        this.close();
      },
    });
    for (const [event, listener] of listeners) input.on(event, listener);
    const watching = signal && addAbortListener(signal, () => nextTick(() => this.close()));
    this.once("close", () => {
      for (const [event, listener] of listeners) input.removeListener(event, listener);
      watching?.[Symbol.dispose]();
    });
    input.resume();
  }

  #take(chunk: string | Uint8Array): void {
    let text = this.#decoder.write(chunk);
    if (text === "") return;
    if (this.#returnAt !== undefined && text[0] === "\n" && now() - this.#returnAt <= this.crlfDelay)
      text = text.slice(1);
    this.#returnAt = text.endsWith("\r") ? now() : undefined;
    const lines = /[\r\u2028\u2029]/.test(text) ? text.split(/\r\n|[\n\r\u2028\u2029]/) : text.split("\n");
    lines[0] = this.#unfinished + lines[0];
    this.#unfinished = lines.pop() as string;
    for (const line of lines) {
      const question = this.#question;
      this.#question = undefined;
      if (question) question.answer(line);
      else this.emit("line", line);
    }
  }

  #mustBeOpen(): void {
    if (this.closed) throw nodeError(Error, "ERR_USE_AFTER_CLOSE", "readline was closed");
  }

  /** Gives the next line to `answer`, unless the signal aborts first. */
  protected ask(query: string, signal: Signal | undefined, answer: (line: string) => void, abort?: () => void): void {
    this.#mustBeOpen();
    validateAbortSignal(signal, "options.signal");
    if (signal?.aborted) {
      abort?.();
      return;
    }
    const watching =
      signal &&
      addAbortListener(signal, () => {
        this.#question = undefined;
        abort?.();
      });
    this.#question ??= {
      query,
      answer(line) {
        watching?.[Symbol.dispose]();
        answer(line);
      },
    };
    this.prompt();
  }

  getPrompt(): string {
    return this.#question?.query ?? this.#prompt;
  }

  setPrompt(prompt: string): void {
    this.#prompt = prompt;
  }

  prompt(): void {
    this.resume();
    this.output?.write(this.getPrompt());
  }

  getCursorPos(): { rows: number; cols: number } {
    const rows = this.getPrompt().split("\n");
    return { rows: rows.length - 1, cols: rows[rows.length - 1].length };
  }

  write(data: string | Uint8Array | null): void {
    this.resume();
    if (data != null) this.#take(data);
  }

  pause(): this {
    if (this.paused) return this;
    this.input.pause();
    this.paused = true;
    this.emit("pause");
    return this;
  }

  resume(): this {
    this.#mustBeOpen();
    if (!this.paused) return this;
    this.input.resume();
    this.paused = false;
    this.emit("resume");
    return this;
  }

  close(): void {
    if (this.closed) return;
    this.pause();
    this.closed = true;
    this.emit("close");
  }

  [Symbol.dispose](): void {
    this.close();
  }

  [Symbol.asyncIterator](): AsyncIterableIterator<string> {
    this.#lines ??= on(this, "line", { close: ["close"], highWaterMark: 1024 }, (args) => args[0] as string);
    return this.#lines;
  }
}
