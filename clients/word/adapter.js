/** Reads, inserts and marks in Word. It never rewrites a paragraph, which would destroy its footnotes and comments. */

/** @import { Adapter, Citation, Place } from "../pane/types.js" */
import { annotator } from "./annotations.js";
import { clean, loadParagraphs, readCursor } from "./reading.js";

const LONGEST_SEARCH = 255;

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

/**
 * Word has no ranges by offset, so search the paragraph for the text and take the right occurrence.
 * @param {Place} place @param {(range: Word.Range) => unknown} action
 */
function withRange({ index, paragraph: expected, start, end }, action) {
  return Word.run(async (context) => {
    const paragraph = (await loadParagraphs(context))[index];
    const text = expected.slice(start, end);
    const pattern = text.replaceAll("^", "^^");
    if (!paragraph || clean(paragraph.text) !== expected || pattern.length > LONGEST_SEARCH) return false;
    const found = paragraph.search(pattern, { matchCase: true }).load("items/text");
    await context.sync();
    const range = found.items[expected.slice(0, start).split(text).length - 1];
    if (!range || found.items.length !== expected.split(text).length - 1) return false;
    action(range);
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
    insert: (caret, text, citation) =>
      Word.run(async (context) => {
        const now = await readCursor(context, 1);
        if (!now) return false;
        const { before, paragraph, offset } = now.excerpt;
        if ((before[0] ?? null) !== caret.previous || paragraph !== caret.paragraph || offset !== caret.offset)
          return false;
        const inserted = now.selection.insertText(text, "End");
        (citation ? addCitation(inserted, citation) : inserted).select("End");
        await context.sync();
        return true;
      }),
    replace: (place, text) => withRange(place, (range) => range.insertText(text, "Replace")),
    cite: (place, citation) => withRange(place, (range) => addCitation(range, citation)),
    select: (place) => withRange(place, (range) => range.select()),
    mark: annotator(),
  };
}
