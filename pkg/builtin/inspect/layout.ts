// Sets an object's printed members on one line, in columns, or one to a line.

import type { Run, Shape } from "./options.ts";
import { stripEscapes, widthOf } from "./width.ts";

function fits({ options }: Run, members: string[], taken: number, base: string): boolean {
  let length = members.length + taken;
  if (length + members.length > options.breakLength) return false;
  for (const member of members) {
    length += options.colors ? stripEscapes(member).length : member.length;
    if (length > options.breakLength) return false;
  }
  return !base.includes("\n");
}

/** Joins many short items into the rows of a roughly square grid. The constants give Node's grids. */
function inColumns({ options, indent }: Run, members: string[], list: ArrayLike<unknown>): string[] {
  const count = members.length - ((options.maxArrayLength ?? Infinity) < members.length ? 1 : 0);
  const widths: number[] = [];
  let total = 0;
  let cell = 0;
  for (let i = 0; i < count; i++) {
    widths[i] = widthOf(members[i]);
    total += widths[i] + 2;
    cell = Math.max(cell, widths[i] + 2);
  }
  if (cell * 3 + indent >= options.breakLength || (total / cell <= 5 && cell > 8)) return members;
  const typical = Math.max(cell - 3 - Math.sqrt(cell - total / members.length), 1);
  const columns = Math.min(
    Math.round(Math.sqrt(2.5 * typical * count) / typical),
    Math.floor((options.breakLength - indent) / cell),
    (options.compact as number) * 4,
    15,
  );
  if (columns <= 1) return members;
  const columnWidths = new Array<number>(columns).fill(0);
  for (let i = 0; i < count; i++) columnWidths[i % columns] = Math.max(columnWidths[i % columns], widths[i]);
  const numeric = members.every((_, i) => typeof list[i] === "number" || typeof list[i] === "bigint");
  const rows: string[] = [];
  for (let start = 0; start < count; start += columns) {
    const last = Math.min(start + columns, count) - 1;
    let row = "";
    for (let i = start; i <= last; i++) {
      const spare = columnWidths[i - start] - widths[i];
      const padding = spare > 0 ? " ".repeat(spare) : "";
      if (numeric) row += padding + members[i] + (i < last ? ", " : "");
      else row += members[i] + (i < last ? `, ${padding}` : "");
    }
    rows.push(row);
  }
  if (count < members.length) rows.push(members[count]);
  return rows;
}

function dense(run: Run, { base, open, close }: Shape, members: string[]): string {
  const head = base ? `${open} ${base}` : open;
  if (fits(run, members, 0, base)) return `${head} ${members.join(", ")} ${close}`;
  const newline = `\n${" ".repeat(run.indent + 2)}`;
  return `${head}${head.length === 1 ? " " : newline}${members.join(`,${newline}`)} ${close}`;
}

export function layOut(run: Run, shape: Shape, members: string[], level: number): string {
  const { compact } = run.options;
  if (compact === true) return dense(run, shape, members);
  const { base, open, close, list } = shape;
  const head = base ? `${base} ${open}` : open;
  let rows = members;
  if (typeof compact === "number" && compact >= 1) {
    if (list && members.length > 6) rows = inColumns(run, members, list);
    const taken = members.length + run.indent + open.length + base.length + 10;
    if (rows.length === members.length && run.lastLevel - level < compact && fits(run, members, taken, base)) {
      const line = members.join(", ");
      if (!line.includes("\n")) return `${head} ${line} ${close}`;
    }
  }
  const newline = `\n${" ".repeat(run.indent)}`;
  return `${head}${newline}  ${rows.join(`,${newline}  `)}${newline}${close}`;
}
