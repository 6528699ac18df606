import {
  basename,
  delimiter,
  dirname,
  extname,
  format,
  isAbsolute,
  join,
  matchesGlob,
  normalize,
  parse,
  relative,
  resolve,
  sep,
} from "./posix.ts";

const toNamespacedPath = (path: string): string => path;

const path = {
  resolve,
  normalize,
  isAbsolute,
  join,
  relative,
  toNamespacedPath,
  dirname,
  basename,
  extname,
  format,
  parse,
  matchesGlob,
  sep,
  delimiter,
  get win32(): object {
    return (require("./win32.ts") as { default: object }).default;
  },
  _makeLong: toNamespacedPath,
};

export default Object.assign(path, { posix: path });
