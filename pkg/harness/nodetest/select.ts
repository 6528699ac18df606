// Which entries run, and in what order: --filter, --only and --shuffle.

import * as engine from "../engine/engine.ts";
import { Role } from "../engine/verdict.enum.ts";
import { type Entry, Kind, Phase } from "./entry.ts";

/** Notes what a new entry means for its ancestors' selection. */
export function classify(entry: Entry, parent: Entry): void {
  const { filter, only } = engine.settings();
  entry.matched =
    filter === "" || parent.matched || engine.matchesFilter(entry.path(" ")) || engine.matchesFilter(entry.path(" > "));
  if (!entry.only || !only) return;
  parent.runOnly = true;
  for (let above = parent; above.phase === Phase.Queued && above.parent; above = above.parent) {
    above.holdsOnly = above.parent.runOnly = true;
  }
}

function isSelected(entry: Entry, parent: Entry): boolean {
  if (entry.holdsFailure) return true;
  if (engine.settings().only && !entry.only && !entry.holdsOnly && (parent.runOnly || entry.only === false))
    return false;
  if (entry.matched) return true;
  if (entry.kind === Kind.Test) {
    const { mentionsSubtest } = require("./subtest-names.ts") as typeof import("./subtest-names.ts");
    return !!entry.fn && mentionsSubtest(entry.fn);
  }
  // What an unfinished callback will register is unknown.
  if (entry.building > 0) return true;
  const inside = entry.incoming ?? [];
  for (let i = 0; i < inside.length; i++) if (isSelected(inside[i], entry)) return true;
  return false;
}

function countTests(entry: Entry): number {
  let count = entry.kind === Kind.Test ? 1 : 0;
  const inside = entry.incoming ?? [];
  for (let i = 0; i < inside.length; i++) count += countTests(inside[i]);
  return count;
}

/** Declares the new children that are selected, at every depth, so that they are reported even if the file dies. */
export function admit(parent: Entry): void {
  const batch = parent.incoming;
  if (!batch) return;
  parent.incoming = undefined;
  const order = parent.kind === Kind.Test ? null : engine.shuffledOrder(batch.length);
  parent.children ??= [];
  for (let i = 0; i < batch.length; i++) {
    const entry = batch[order ? order[i] : i];
    if (!isSelected(entry, parent)) {
      engine.countFiltered(countTests(entry));
      entry.resolve?.(undefined);
      continue;
    }
    entry.node = engine.declare(parent.node, entry.kind === Kind.Suite ? Role.Suite : Role.Test, entry.name);
    entry.node.subject = entry;
    parent.children[parent.children.length] = entry;
    if (entry.only && !engine.settings().only) engine.diagnostic(entry.node, "only has no effect without --only");
    if (entry.building === 0) admit(entry);
  }
}
