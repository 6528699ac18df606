// The file's working directory. Only `changeDirectory` changes it, so Go is asked once.

import { chdir, cwd } from "ops:process";

let known: string | undefined;

export function workingDirectory(): string {
  known ??= cwd();
  return known;
}

export function changeDirectory(directory: string): void {
  known = undefined;
  chdir(directory);
}
