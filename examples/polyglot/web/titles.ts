/** Fit a title into `limit` UTF-16 units, ellipsis included, without splitting a character. */
export function cutTitle(text: string, limit: number): string {
  if (text.length <= limit) {
    return text;
  }
  let kept = "";
  for (const char of text) {
    if (kept.length + char.length >= limit) {
      break;
    }
    kept += char;
  }
  return kept + "…";
}
