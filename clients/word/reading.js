/** Reads Word's text, without the control characters that Word keeps in it. */

// biome-ignore lint/suspicious/noControlCharactersInRegex: footnote marks, comment marks, cell and paragraph ends
const MARKS = /[\x00-\x08\r\x0e-\x1d\x1f]/g;

/** Headers, footnotes and text boxes are not part of the draft. */
const DRAFT_BODIES = ["MainDoc", "Section", "TableCell"];

/** @param {string} raw */
export const clean = (raw) => raw.replace(MARKS, "").replace(/[\v\f]/g, "\n");

/** Where an offset into the clean text lies in the raw text. @param {string} raw @param {number} offset */
export function rawOffset(raw, offset) {
  let position = offset;
  for (const { index } of raw.matchAll(MARKS)) if (index <= position) position += 1;
  return position;
}

/** @param {Word.RequestContext} context */
export async function loadParagraphs(context) {
  const paragraphs = context.document.body.paragraphs.load("items/text");
  await context.sync();
  return paragraphs.items;
}

/**
 * The selection, with the paragraph that holds it and `reach` more on each side.
 * @param {Word.RequestContext} context @param {number} reach
 * @returns null unless it is a bare cursor in the draft
 */
export async function readCursor(context, reach) {
  const selection = context.document.getSelection().load("isEmpty");
  const body = selection.parentBody.load("type");
  const paragraph = selection.paragraphs.getFirst().load("text");
  const head = paragraph.getRange("Start").expandTo(selection.getRange("Start")).load("text");
  /** @type {string[]} */
  const before = [];
  /** @type {string[]} */
  const after = [];
  /** @type {(Word.Paragraph | undefined)[]} */
  let [earlier, later] = [paragraph, paragraph];
  // One step for each round trip: asking a missing paragraph for its neighbour is an error.
  for (let step = 0; step < reach; step += 1) {
    earlier = earlier?.getPreviousOrNullObject().load("text");
    later = later?.getNextOrNullObject().load("text");
    await context.sync();
    if (earlier?.isNullObject) earlier = undefined;
    if (later?.isNullObject) later = undefined;
    if (earlier) before.unshift(clean(earlier.text));
    if (later) after.push(clean(later.text));
  }
  if (!selection.isEmpty || !DRAFT_BODIES.includes(body.type)) return null;
  const excerpt = { part: "", before, paragraph: clean(paragraph.text), after, offset: clean(head.text).length };
  return { selection, excerpt };
}
