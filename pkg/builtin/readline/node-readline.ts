import { type Signal, unsupported, validateFunction } from "../errors/errors.ts";
import { clearLine, clearScreenDown, cursorTo, moveCursor } from "./cursor.ts";
import { LineReader } from "./interface.ts";
import promises from "./promises.ts";

type Answer = (line: string) => void;

class Interface extends LineReader {
  question(query: string, options: { signal?: Signal } | Answer | undefined, answer?: Answer): void {
    const callback = typeof options === "function" ? options : answer;
    validateFunction(callback, "callback");
    this.ask(query, typeof options === "function" ? undefined : options?.signal, callback);
  }
}

Object.assign(Interface.prototype.question, {
  [Symbol.for("nodejs.util.promisify.custom")]: promises.Interface.prototype.question,
});

export default {
  Interface,
  createInterface: (...args: ConstructorParameters<typeof Interface>) => new Interface(...args),
  clearLine,
  clearScreenDown,
  cursorTo,
  moveCursor,
  emitKeypressEvents: unsupported("readline.emitKeypressEvents"),
  promises,
};
