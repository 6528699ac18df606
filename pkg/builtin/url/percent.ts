/** What each ASCII character becomes: itself if the entry is empty. */
export type Escapes = readonly string[];

/** Escapes the ASCII characters that `pattern` matches. */
export function escapesFor(pattern: RegExp): string[] {
  return Array.from({ length: 128 }, (_, code) =>
    pattern.test(String.fromCharCode(code)) ? `%${code.toString(16).toUpperCase().padStart(2, "0")}` : "",
  );
}

/** Encodes `text` from `start` to `end`. It has no lone surrogates. */
export function percentEncode(text: string, start: number, end: number, escapes: Escapes): string {
  let encoded = "";
  let copied = start;
  for (let at = start; at < end;) {
    const code = text.charCodeAt(at);
    const from = at++;
    if (code < 128 && escapes[code] === "") continue;
    while (code >= 128 && at < end && text.charCodeAt(at) >= 128) at++;
    encoded += text.slice(copied, from) + (code < 128 ? escapes[code] : encodeURIComponent(text.slice(from, at)));
    copied = at;
  }
  return encoded + text.slice(copied, end);
}
