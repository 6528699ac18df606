import { type AnyFunction, nodeError } from "../errors/errors.ts";
import { type PathLike, toOptions, toPath } from "./arguments.ts";
import { type ListOptions, pathCalls } from "./calls.ts";
import { callingBack, promising } from "./deliver.ts";
import type { Dirent } from "./stats.ts";

/** A folder as it was when it was opened. */
export class Dir {
  readonly #path: string;
  #entries: Iterator<Dirent> | undefined;

  constructor(path: string, entries: Dirent[]) {
    this.#path = path;
    this.#entries = entries.values();
  }

  get path(): string {
    return this.#path;
  }

  #open(): Iterator<Dirent> {
    if (!this.#entries) throw nodeError(Error, "ERR_DIR_CLOSED", "Directory handle was closed");
    return this.#entries;
  }

  readSync(): Dirent | null {
    return this.#open().next().value ?? null;
  }

  closeSync(): void {
    this.#open();
    this.#entries = undefined;
  }

  read(callback?: AnyFunction): Promise<Dirent | null> {
    return callback ? callingBack(() => this.readSync())(callback) : promising(() => this.readSync())();
  }

  close(callback?: AnyFunction): Promise<void> {
    return callback ? callingBack(() => this.closeSync())(callback) : promising(() => this.closeSync())();
  }

  async *entries(): AsyncGenerator<Dirent> {
    try {
      for (let entry = await this.read(); entry; entry = await this.read()) yield entry;
    } finally {
      this.#entries = undefined;
    }
  }

  [Symbol.asyncIterator](): AsyncGenerator<Dirent> {
    return this.entries();
  }

  [Symbol.dispose](): void {
    this.#entries = undefined;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#entries = undefined;
  }
}

export function openDir(path: PathLike, options?: ListOptions | string): Dir {
  return new Dir(toPath(path), pathCalls.readdir(path, { ...toOptions(options), withFileTypes: true }) as Dirent[]);
}
