import { writeTextFile } from "avril:fs";
import { run } from "avril:std";

/** Lists the items of a stock file in order. */
export async function sortedItems(path: string): Promise<string[]> {
  const sorted = await run("sort", [path]).text();
  return sorted.trim().split("\n");
}

/** Saves the supplier's stock list. */
export async function download(supplier: string, path: string): Promise<void> {
  const response = await fetch(new URL("/stock.txt", supplier));
  if (!response.ok) throw new Error(`the supplier answered ${response.status}`);
  await writeTextFile(path, await response.text());
}
