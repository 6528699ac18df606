// How text looks on a terminal.

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: these match terminal escapes

/** Removes operating system commands, control sequences and two-character escapes. */
export function stripEscapes(text: string): string {
  return text.replace(
    /\x1b\][^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[()#]?[0-9=><A-Zc-y~]/g,
    "",
  );
}

// biome-ignore-end lint/suspicious/noControlCharactersInRegex: these match terminal escapes

function cellsOf(character: string): number {
  if (/[\p{Cc}\p{Cf}\p{Me}\p{Mn}\p{Emoji_Modifier}]/u.test(character)) return 0;
  const wide =
    /[\p{Emoji_Presentation}\u1100-\u115f\u2e80-\u303e\u3041-\u4dbf\u4e00-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}]/u;
  return wide.test(character) ? 2 : 1;
}

/** The number of terminal cells that the text fills. */
export function widthOf(text: string): number {
  let plain = 0;
  while (plain < text.length && text.charCodeAt(plain) >= 32 && text.charCodeAt(plain) < 127) plain++;
  if (plain === text.length) return plain;
  let width = 0;
  for (const character of stripEscapes(text).normalize()) width += cellsOf(character);
  return width;
}
