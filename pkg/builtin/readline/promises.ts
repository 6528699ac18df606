import { abortError, type Signal, validateInteger } from "../errors/errors.ts";
import { clearLine, clearScreenDown, cursorTo, moveCursor, type Output } from "./cursor.ts";
import { LineReader } from "./interface.ts";

export class Interface extends LineReader {
  question(query: string, { signal }: { signal?: Signal } = {}): Promise<string> {
    return new Promise((resolve, reject) => this.ask(query, signal, resolve, () => reject(abortError(signal?.reason))));
  }
}

/** Collects cursor movements until `commit`. */
export class Readline {
  readonly #stream: Output;
  readonly #target: Output;
  readonly #pending: string[] = [];

  constructor(stream: Output, options?: { autoCommit?: boolean }) {
    this.#stream = stream;
    this.#target = options?.autoCommit ? stream : { write: (text) => this.#pending.push(text) > 0 };
  }

  cursorTo(x: number, y?: number): this {
    validateInteger(x, "x");
    cursorTo(this.#target, x, y);
    return this;
  }

  moveCursor(dx: number, dy: number): this {
    moveCursor(this.#target, dx, dy);
    return this;
  }

  clearLine(direction: number): this {
    validateInteger(direction, "dir", -1, 1);
    clearLine(this.#target, direction);
    return this;
  }

  clearScreenDown(): this {
    clearScreenDown(this.#target);
    return this;
  }

  commit(): Promise<unknown> {
    return new Promise((resolve) => this.#stream.write(this.#pending.splice(0).join(""), resolve));
  }

  rollback(): this {
    this.#pending.length = 0;
    return this;
  }
}

export default {
  Interface,
  Readline,
  createInterface: (...args: ConstructorParameters<typeof Interface>) => new Interface(...args),
};
