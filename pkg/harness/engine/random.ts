// Math.random, replayable from a seed.

import * as ops from "ops:engine";

let a = 0;
let b = 0;
let c = 0;
let counter = 0;

/** Chris Doty-Humphrey's sfc32 generator. V8's own takes no seed for one isolate. */
function next(): number {
  const result = (a + b + counter) | 0;
  counter = (counter + 1) | 0;
  a = b ^ (b >>> 9);
  b = (c + (c << 3)) | 0;
  c = (((c << 21) | (c >>> 11)) + result) | 0;
  return result;
}

let seeded = false;
const random = (): number => {
  if (!seeded) {
    const seed = ops.randomSeed();
    a = seed[0];
    b = seed[1];
    c = seed[2];
    counter = seed[3];
    seeded = true;
  }
  return ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53;
};
Math.random = random;

/** Makes the next `Math.random()` start from the current file's seed. */
export function seedRandom(): void {
  seeded = false;
}
