type Pair = [on: number, off: number];

export const colors: Record<string, Pair> = Object.assign(Object.create(null), {
  reset: [0, 0],
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  blink: [5, 25],
  inverse: [7, 27],
  hidden: [8, 28],
  strikethrough: [9, 29],
  doubleunderline: [21, 24],
  framed: [51, 54],
  overlined: [53, 55],
});

["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"].forEach((hue, i) => {
  const bright = i === 0 ? "gray" : `${hue}Bright`;
  const background = (name: string) => `bg${name[0].toUpperCase()}${name.slice(1)}`;
  colors[hue] = [30 + i, 39];
  colors[background(hue)] = [40 + i, 49];
  colors[bright] = [90 + i, 39];
  colors[background(bright)] = [100 + i, 49];
});

for (const [name, aliases] of Object.entries({
  gray: ["grey", "blackBright"],
  bgGray: ["bgGrey", "bgBlackBright"],
  dim: ["faint"],
  strikethrough: ["crossedout", "strikeThrough", "crossedOut"],
  hidden: ["conceal"],
  inverse: ["swapColors", "swapcolors"],
  doubleunderline: ["doubleUnderline"],
})) {
  for (const alias of aliases) {
    Object.defineProperty(colors, alias, {
      get: () => colors[name],
      set: (pair: Pair) => (colors[name] = pair),
      configurable: true,
    });
  }
}

export const styles: Record<string, string> = Object.assign(Object.create(null), {
  special: "cyan",
  number: "yellow",
  bigint: "yellow",
  boolean: "yellow",
  undefined: "grey",
  null: "bold",
  string: "green",
  symbol: "green",
  date: "magenta",
  regexp: "red",
  module: "underline",
});

export function colorize(text: string, style: string): string {
  const pair = colors[styles[style]];
  return pair ? `\x1b[${pair[0]}m${text}\x1b[${pair[1]}m` : text;
}
