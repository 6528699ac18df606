// Escape sequences that move a terminal's cursor and clear its text.

import { nextTick } from "../core/core.ts";
import { invalidArgValue, nodeError, validateFunction } from "../errors/errors.ts";

export type Done = (error?: Error | null) => void;

export interface Output {
  isTTY?: boolean;
  write(text: string, done?: Done): boolean;
}

type Maybe = Output | null | undefined;

function send(stream: Maybe, text: string, done: Done | undefined): boolean {
  if (done !== undefined) validateFunction(done, "callback");
  if (stream != null && text !== "") return stream.write(text, done);
  if (done) nextTick(done, null);
  return true;
}

export function cursorTo(stream: Maybe, x: number, y?: number | Done, done?: Done): boolean {
  if (typeof y === "function") return cursorTo(stream, x, undefined, y);
  if (Number.isNaN(x) || Number.isNaN(y)) throw invalidArgValue(Number.isNaN(x) ? "x" : "y", Number.NaN);
  if (typeof x === "number")
    return send(stream, typeof y === "number" ? `\x1b[${y + 1};${x + 1}H` : `\x1b[${x + 1}G`, done);
  if (typeof y !== "number") return send(stream, "", done);
  throw nodeError(TypeError, "ERR_INVALID_CURSOR_POS", "Cannot set cursor row without setting its column");
}

export function moveCursor(stream: Maybe, dx: number, dy: number, done?: Done): boolean {
  const step = (by: number, back: string, forth: string) => (by ? `\x1b[${Math.abs(by)}${by < 0 ? back : forth}` : "");
  return send(stream, step(dx, "D", "C") + step(dy, "A", "B"), done);
}

export function clearLine(stream: Maybe, direction: number, done?: Done): boolean {
  return send(stream, `\x1b[${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`, done);
}

export function clearScreenDown(stream: Maybe, done?: Done): boolean {
  return send(stream, "\x1b[0J", done);
}
