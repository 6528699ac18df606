import { terminalSize } from "ops:process";
import { nodeError, notSupported } from "../errors/errors.ts";
import { Pipe } from "../fs/pipe.ts";
import { env as ownEnv } from "../process/env.ts";
import { Output } from "../process/stdio.ts";
import { clearLine, clearScreenDown, cursorTo, type Done, moveCursor } from "../readline/cursor.ts";

type Env = Record<string, string | undefined>;

function sizeOf(fd: number): number[] {
  const size = terminalSize(fd);
  if (size.length === 0)
    throw nodeError(Error, "ERR_TTY_INIT_FAILED", `TTY initialization failed: fd ${fd} is not a terminal`);
  return size;
}

/** Bits of colour: 1, 4, 8 or 24. */
function colorDepth(env: Env = ownEnv): number {
  const { FORCE_COLOR: forced, TERM: term = "" } = env;
  if (forced !== undefined)
    return forced === "3" ? 24 : forced === "2" ? 8 : ["", "1", "true"].includes(forced) ? 4 : 1;
  if (env.NO_COLOR || env.NODE_DISABLE_COLORS || term === "dumb") return 1;
  if (/truecolor|24bit/.test(`${env.COLORTERM} ${term}`)) return 24;
  return term.includes("256") ? 8 : term || env.COLORTERM ? 4 : 1;
}

export class WriteStream extends Output {
  readonly isTTY = true;
  readonly columns: number;
  readonly rows: number;

  constructor(fd: number) {
    super(fd);
    [this.columns, this.rows] = sizeOf(fd);
  }

  getWindowSize(): number[] {
    return [this.columns, this.rows];
  }

  getColorDepth(env?: Env): number {
    return colorDepth(env);
  }

  hasColors(count?: number | Env, env?: Env): boolean {
    return typeof count === "number" ? count <= 2 ** colorDepth(env) : colorDepth(count ?? env) >= 4;
  }

  cursorTo(x: number, y?: number | Done, done?: Done): boolean {
    return cursorTo(this as never, x, y, done);
  }

  moveCursor(dx: number, dy: number, done?: Done): boolean {
    return moveCursor(this as never, dx, dy, done);
  }

  clearLine(direction: number, done?: Done): boolean {
    return clearLine(this as never, direction, done);
  }

  clearScreenDown(done?: Done): boolean {
    return clearScreenDown(this as never, done);
  }
}

export class ReadStream extends Pipe {
  readonly isTTY = true;
  readonly isRaw = false;

  constructor(fd: number) {
    sizeOf(fd);
    super(fd, { writable: false, lazy: true });
  }

  setRawMode(raw: boolean): this {
    if (raw) throw notSupported("A terminal's raw mode");
    return this;
  }
}
