/** As `matchAll`, which copies its pattern: that costs more than searching a short text. For a global pattern that never matches empty text. */
export function matchesIn(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches = [];
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(text));) matches.push(match);
  return matches;
}
