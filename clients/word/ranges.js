/** Word has no ranges by offset, so these are found by searching the paragraph for their text. */

/** @import { Place, Span } from "../pane/types.js" */
import { clean, loadParagraphs, runsOf } from "./reading.js";

/** A search takes 255 characters, and escaping may double them. */
const LONGEST_SEARCH = 127;

/** @param {Word.Paragraph} paragraph @param {Span} span of its raw text @returns how to get the range after a sync */
function search(paragraph, { start, end }) {
  const raw = paragraph.text;
  const text = raw.slice(start, end);
  const pattern = text.replaceAll("^", "^^").replaceAll("\v", "^l").replaceAll("\t", "^t");
  const found = paragraph.search(pattern, { matchCase: true }).load("items/text");
  const expected = raw.split(text).length - 1;
  return () => (found.items.length === expected ? found.items[raw.slice(0, start).split(text).length - 1] : undefined);
}

/**
 * Acts, in one batch, on the ranges of each place: one for each stretch of text between its footnote and comment marks.
 * @template {Place} P
 * @param {P[]} places @param {(ranges: {first: Word.Range, last: Word.Range, all: Word.Range[]}, place: P) => unknown} action
 * @returns on how many it acted. It passes over a place where Word's text is not as expected
 */
export function withRanges(places, action) {
  return Word.run(async (context) => {
    const paragraphs = await loadParagraphs(context);
    const sought = places.flatMap((place) => {
      const paragraph = paragraphs[place.index];
      if (!paragraph || clean(paragraph.text) !== place.paragraph) return [];
      const runs = runsOf(paragraph.text, place).map(({ start, end }) => ({
        text: paragraph.text.slice(start, end),
        head: search(paragraph, { start, end: Math.min(end, start + LONGEST_SEARCH) }),
        tail: search(paragraph, { start: Math.max(start, end - LONGEST_SEARCH), end }),
      }));
      return { place, runs };
    });
    await context.sync();
    const found = sought.map(({ place, runs }) => {
      const all = runs.flatMap(({ head, tail }) => {
        const [from, to] = [head(), tail()];
        return from && to ? from.expandTo(to).load("text") : [];
      });
      return { place, runs, all };
    });
    await context.sync();
    const sure = found.flatMap(({ place, runs, all }) => {
      const [first, last] = [all[0], all.at(-1)];
      return first && last && runs.every(({ text }, index) => all[index]?.text === text)
        ? { place, first, last, all }
        : [];
    });
    for (const { place, ...ranges } of sure) action(ranges, place);
    await context.sync();
    return sure.length;
  });
}
