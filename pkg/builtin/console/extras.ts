// The console's timers, counters and tables.

import { brandOf, now, previewEntries } from "natives";
import { Brand } from "../core/brand.enum.ts";
import { emitWarning, validateArray } from "../errors/errors.ts";
import { inspect } from "../inspect/inspect.ts";
import { widthOf } from "../inspect/width.ts";
import type { Methods, Sink } from "./console.ts";

export function time(sink: Sink, label: string): void {
  sink.timers ??= new Map();
  if (sink.timers.has(label)) emitWarning(`Label '${label}' already exists for console.time()`);
  else sink.timers.set(label, now());
}

function duration(ms: number): string {
  if (ms < 1000) return `${Number(ms.toFixed(3))}ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(3)}s`;
  const seconds = ((ms % 60_000) / 1000).toFixed(3).padStart(6, "0");
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 60) return `${minutes}:${seconds} (m:ss.mmm)`;
  return `${Math.floor(minutes / 60)}:${`${minutes % 60}`.padStart(2, "0")}:${seconds} (h:mm:ss.mmm)`;
}

/** Without `data` it ends the timer. */
export function timeLog(sink: Sink, console: Methods, label: string, data: unknown[] | undefined): void {
  const start = sink.timers?.get(label);
  if (start === undefined) emitWarning(`No such label '${label}' for console.${data ? "timeLog" : "timeEnd"}()`);
  else console.log("%s: %s", label, duration(now() - start), ...(data ?? []));
  if (!data) sink.timers?.delete(label);
}

export function count(sink: Sink, console: Methods, label: string): void {
  sink.counts ??= new Map();
  sink.counts.set(label, (sink.counts.get(label) ?? 0) + 1);
  console.log(`${label}: ${sink.counts.get(label)}`);
}

export function countReset(sink: Sink, label: string): void {
  if (!sink.counts?.delete(label)) emitWarning(`Count for '${label}' does not exist`);
}

/** A heading, then a cell for each row. A hole is an empty cell. */
type Column = string[];

function draw(columns: Column[]): string {
  const widths = columns.map((column) => column.reduce((most, cell) => Math.max(most, widthOf(cell)), 0));
  const rule = (left: string, cross: string, right: string) =>
    left + widths.map((width) => "─".repeat(width + 2)).join(cross) + right;
  const [heading, ...rows] = columns[0].map((_, row) => {
    const cells = columns.map((column, i) => (column[row] ?? "") + " ".repeat(widths[i] - widthOf(column[row] ?? "")));
    return `│ ${cells.join(" │ ")} │`;
  });
  return [rule("┌", "┬", "┐"), heading, rule("├", "┼", "┤"), ...rows, rule("└", "┴", "┘")].join("\n");
}

function entryColumns(data: object, brand: Brand, cell: (value: unknown) => string): Column[] {
  const [flat, paired] =
    brand === Brand.Map
      ? [[...(data as Map<unknown, unknown>)].flat(), true]
      : brand === Brand.Set
        ? [[...(data as Set<unknown>)], false]
        : (previewEntries(data) as [unknown[], boolean]);
  const columns = paired ? [["Key"], ["Values"]] : [["Values"]];
  for (const [i, value] of flat.entries()) columns[i % columns.length].push(cell(value));
  return [columns[0].map((_, row) => (row === 0 ? "(iteration index)" : cell(row - 1))), ...columns];
}

function recordColumns(data: object, chosen: string[] | undefined, cell: (value: unknown) => string): Column[] {
  const named: Record<string, Column> = Object.create(null);
  const values = ["Values"];
  for (const [i, item] of Object.values(data).entries()) {
    const isRecord = Object(item) === item;
    if (!isRecord && !chosen) values[i + 1] = cell(item);
    for (const key of chosen ?? (isRecord ? Object.keys(item) : [])) {
      named[key] ??= [key];
      if (isRecord && Object.hasOwn(item, key)) named[key][i + 1] = cell(item[key]);
    }
  }
  return [["(index)", ...Object.keys(data)], ...Object.values(named), ...(values.length > 1 ? [values] : [])];
}

export function table(sink: Sink, console: Methods, data: unknown, chosen: unknown): void {
  if (chosen !== undefined) validateArray(chosen, "properties");
  if (typeof data !== "object" || data === null) {
    console.log(data);
    return;
  }
  const cell = (value: unknown) => {
    const large = typeof value === "object" && value !== null && !Array.isArray(value) && Object.keys(value).length > 2;
    return inspect(value, { depth: large ? -1 : 0, maxArrayLength: 3, breakLength: Infinity, ...sink.options(1) });
  };
  const brand = brandOf(data);
  const hasEntries = [Brand.Map, Brand.Set, Brand.MapIterator, Brand.SetIterator].includes(brand);
  console.log(draw(hasEntries ? entryColumns(data, brand, cell) : recordColumns(data, chosen as string[], cell)));
}
