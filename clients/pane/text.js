/** Offsets, positions and differences in text whose lines end in "\n". */

/** @import { Edit, Position, Span } from "./types.js" */

/** @param {string} text @param {number} offset @returns {Position} */
export function positionAt(text, offset) {
  let line = 0;
  let start = 0;
  for (let end = text.indexOf("\n"); end !== -1 && end < offset; end = text.indexOf("\n", start)) {
    line += 1;
    start = end + 1;
  }
  return { line, character: offset - start };
}

/** Converts many positions of one text. @param {string} text @returns {(position: Position) => number} */
export function offsetsIn(text) {
  const starts = [0];
  for (let end = text.indexOf("\n"); end !== -1; end = text.indexOf("\n", end + 1)) starts.push(end + 1);
  return ({ line, character }) => Math.min((starts[line] ?? text.length) + character, text.length);
}

/** How many items two sequences share at the start, and how many of the rest at the end.
 * @param {ArrayLike<string>} old @param {ArrayLike<string>} now */
export function sharedEnds(old, now) {
  const shorter = Math.min(old.length, now.length);
  let head = 0;
  while (head < shorter && old[head] === now[head]) head += 1;
  let tail = 0;
  while (tail < shorter - head && old[old.length - 1 - tail] === now[now.length - 1 - tail]) tail += 1;
  return { head, tail };
}

/** The one edit that turns `old` into `now`. @param {string} old @param {string} now @returns {Edit | null} */
export function difference(old, now) {
  if (old === now) return null;
  let { head, tail } = sharedEnds(old, now);
  // Half of an emoji is not valid text on the server.
  if (/[\ud800-\udbff]/.test(old.charAt(head - 1))) head -= 1;
  if (/[\udc00-\udfff]/.test(old.charAt(old.length - tail))) tail -= 1;
  return { start: head, end: old.length - tail, text: now.slice(head, now.length - tail) };
}

/** Moves spans past an edit, and drops those that it changed.
 * @template {Span} T @param {T[]} spans @param {Edit} edit @returns {T[]} */
export function spansAfter(spans, edit) {
  const shift = edit.text.length - (edit.end - edit.start);
  return spans
    .filter((span) => span.end <= edit.start || span.start >= edit.end)
    .map((span) => (span.end <= edit.start ? span : { ...span, start: span.start + shift, end: span.end + shift }));
}

/** How far the cursor moves into a citation. At the end of a draft the footnote follows in the same edit, on a line of
 * its own, and the writer carries on before it. @param {string} inserted */
export function lengthBeforeNote(inserted) {
  return inserted.search(/[\r\n]|$/);
}
