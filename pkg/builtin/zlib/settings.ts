// Node's options, as the ops take them.

import type * as ops from "ops:zlib";
import { invalidArgType, nodeError, notSupported, validateNumber } from "../errors/errors.ts";
import type { TransformOptions } from "../stream/node-stream.ts";
import { constants } from "./constants.ts";

export interface Options extends Omit<TransformOptions, "flush"> {
  flush?: number;
  finishFlush?: number;
  chunkSize?: number;
  windowBits?: number;
  level?: number;
  memLevel?: number;
  strategy?: number;
  dictionary?: ArrayBufferView | ArrayBuffer;
  params?: Record<number, number | boolean>;
  maxOutputLength?: number;
  info?: boolean;
}

export type Kind = Pick<ops.SettingsIn, "format" | "decode">;

/** Go's Flush. */
export const Flush = { none: 0, sync: 1, finish: 2, abandon: 3 };

const finishFlags: Record<string, number> = { brotli: constants.BROTLI_OPERATION_FINISH, zstd: constants.ZSTD_e_end };

export function flushOf({ format }: Kind, flag: number): number {
  if (flag === (finishFlags[format ?? ""] ?? constants.Z_FINISH)) return Flush.finish;
  return flag ? Flush.sync : Flush.none;
}

/** A `finishFlush` that does not finish asks a decoder to accept data that is cut short. */
export function lastFlushOf(kind: Kind, { finishFlush }: Options): number {
  const flush = finishFlush === undefined ? Flush.finish : flushOf(kind, finishFlush);
  return kind.decode && flush !== Flush.finish ? Flush.abandon : flush;
}

function check(options: Options, name: keyof Options, min: number, max?: number): void {
  const value = options[name];
  if (value !== undefined && !Number.isNaN(value)) validateNumber(value, `options.${name}`, min, max);
}

function zstdSettings(kind: Kind, { params = {}, dictionary }: Options): ops.SettingsIn {
  if (dictionary !== undefined) throw notSupported("A Zstandard dictionary");
  const window = Number(params[kind.decode ? constants.ZSTD_d_windowLogMax : constants.ZSTD_c_windowLog] ?? 0);
  if (window !== 0) validateNumber(window, "the window's logarithm", 10, kind.decode ? 31 : 29);
  if (kind.decode) return { ...kind, window };
  return { ...kind, window, level: Number(params[constants.ZSTD_c_compressionLevel] || constants.ZSTD_CLEVEL_DEFAULT) };
}

export function settingsOf(kind: Kind, options: Options): ops.SettingsIn {
  check(options, "chunkSize", constants.Z_MIN_CHUNK);
  check(options, "maxOutputLength", 1, Number.MAX_SAFE_INTEGER);
  check(options, "flush", 0, constants.Z_BLOCK);
  check(options, "finishFlush", 0, constants.Z_BLOCK);
  if (kind.format === "zstd") return zstdSettings(kind, options);
  if (kind.format === "brotli") {
    const params = options.params ?? {};
    const unknown = Object.keys(params).find((key) => !/^[0-8]$/.test(key));
    if (unknown) throw nodeError(RangeError, "ERR_BROTLI_INVALID_PARAM", `${unknown} is not a valid Brotli parameter`);
    const level = Number(params[constants.BROTLI_PARAM_QUALITY] ?? constants.BROTLI_DEFAULT_QUALITY);
    return { ...kind, level, window: Number(params[constants.BROTLI_PARAM_LGWIN] ?? 0) };
  }
  if (!kind.decode || options.windowBits !== 0)
    check(options, "windowBits", kind.format === "gzip" && !kind.decode ? 9 : 8, 15);
  check(options, "level", constants.Z_MIN_LEVEL, constants.Z_MAX_LEVEL);
  check(options, "memLevel", constants.Z_MIN_MEMLEVEL, constants.Z_MAX_MEMLEVEL);
  check(options, "strategy", constants.Z_DEFAULT_STRATEGY, constants.Z_FIXED);
  const { dictionary, windowBits, strategy } = options;
  if (dictionary !== undefined && !ArrayBuffer.isView(dictionary) && !(dictionary instanceof ArrayBuffer)) {
    throw invalidArgType("options.dictionary", ["Buffer", "TypedArray", "DataView", "ArrayBuffer"], dictionary);
  }
  // Go's window is always 32 KB. Data without matches is the only kind that it can make for a smaller one.
  const huffmanOnly = strategy === constants.Z_HUFFMAN_ONLY || (windowBits || 15) < 15;
  const level = options.level === undefined || Number.isNaN(options.level) ? -1 : options.level;
  return { ...kind, level: huffmanOnly && level !== 0 ? -2 : level, dictionary: dictionary as Uint8Array | undefined };
}
