export function scan(src: string): number {
  let pos = 0;
  let words = 0;
  while (pos < src.length) {
    while (pos < src.length && src[pos] !== " ") pos++;
    words++;
  }
  return words;
}
