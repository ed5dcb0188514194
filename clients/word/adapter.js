/** Reads, inserts and marks in Word. It never rewrites a paragraph, which would destroy its footnotes and comments. */

/** @import { Adapter, Caret, Citation, Piece } from "../pane/types.js" */
import { annotator } from "./annotations.js";
import { withRanges } from "./ranges.js";
import { clean, loadParagraphs, readCursor } from "./reading.js";

/** @param {string} version */
const supports = (version) => Office.context.requirements.isSetSupported("WordApi", version);

/** @param {Word.Range} range @param {Citation} citation @returns the range that ends with the citation */
function addCitation(range, { text, url }) {
  if (!supports("1.5")) return range.insertText(` (${text})`, "After");
  const note = range.insertFootnote(text);
  if (url && /^https?:\/\//i.test(url)) {
    note.body.insertText(" ", "End");
    note.body.insertText(url, "End").hyperlink = url;
  }
  return note.reference;
}

/** @param {Word.Range | Word.Paragraph} target @param {Piece[]} pieces @param {boolean} moveCursor to their end */
function write(target, pieces, moveCursor) {
  // All the text goes in first: what is put behind a footnote's mark takes on its style.
  /** @type {{range: Word.Range, citation?: Citation}[]} */
  const written = [];
  for (const { text, citation } of pieces) {
    written.push({
      range: written.at(-1)?.range.insertText(text, "After") ?? target.insertText(text, "End"),
      citation,
    });
  }
  for (const [index, { range, citation }] of written.reverse().entries()) {
    const whole = citation ? addCitation(range, citation) : range;
    if (moveCursor && index === 0) whole.select("End");
  }
}

/** @param {Caret} caret @param {(selection: Word.Range, paragraph: Word.Paragraph) => unknown} action */
function atCaret(caret, action) {
  return Word.run(async (context) => {
    const now = await readCursor(context, 1);
    if (!now || now.excerpt.selected) return false;
    const { before, paragraph, offset } = now.excerpt;
    if ((before[0] ?? null) !== caret.previous || paragraph !== caret.paragraph || offset !== caret.offset)
      return false;
    action(now.selection, now.paragraph);
    await context.sync();
    return true;
  });
}

/** @returns {Adapter} */
export function wordAdapter() {
  const shortcuts = Office.context.requirements.isSetSupported("KeyboardShortcuts", "1.1");
  const acceptKey = Office.context.platform === Office.PlatformType.Mac ? "⌘⌥J" : "Alt+Shift+J";
  return {
    acceptKey: shortcuts ? acceptKey : undefined,
    pollMs: 400,
    readAll: () =>
      Word.run(async (context) => ({
        part: "",
        paragraphs: (await loadParagraphs(context)).map(({ text }) => clean(text)),
      })),
    readAround: (reach) => Word.run(async (context) => (await readCursor(context, reach))?.excerpt ?? null),
    insert: (caret, pieces) => atCaret(caret, (selection) => write(selection, pieces, true)),
    addParagraphs: (caret, paragraphs) =>
      atCaret(caret, (_, current) => {
        let last = current;
        for (const { heading, pieces } of paragraphs) {
          last = last.insertParagraph("", last === current && !caret.paragraph ? "Before" : "After");
          last.styleBuiltIn = heading ? "Heading2" : "Normal";
          write(last, pieces, false);
        }
      }),
    // Footnotes and comments inside the old text stay, after the new.
    replace: (changes) =>
      withRanges(changes, ({ first, all }, { text }) => {
        for (const range of all.slice(1).reverse()) range.delete();
        first.insertText(text, "Replace");
      }),
    cite: (place, citation) => withRanges([place], ({ last }) => addCitation(last, citation)).then(Boolean),
    select: (place) => withRanges([place], ({ first, last }) => first.expandTo(last).select()).then(Boolean),
    mark: annotator(),
  };
}
