/**
 * The part of truenib that runs at Google. It reads and edits the active tab for the sidebar, and calls nobody.
 * Apps Script lets the sidebar call any function whose name does not end in "_".
 */

/** @import { Caret, Citation, Paragraph, Piece, Place } from "../../pane/types.js" */
/** @typedef {GoogleAppsScript.Document.Element} Part */

function onOpen() {
  DocumentApp.getUi().createAddonMenu().addItem("Open truenib", "showSidebar").addToUi();
}

function onInstall() {
  onOpen();
}

function showSidebar() {
  DocumentApp.getUi().showSidebar(HtmlService.createHtmlOutputFromFile("Sidebar").setTitle("truenib"));
}

function readAll() {
  const tab = DocumentApp.getActiveDocument().getActiveTab();
  return { part: tab.getId(), paragraphs: tab.asDocumentTab().getBody().getParagraphs().map(textOf_) };
}

/** @param {number} reach */
function readAround(reach) {
  const document = DocumentApp.getActiveDocument();
  const place = selectionOf_(document);
  const paragraph = place && paragraphAt_(place.element);
  if (!place || !paragraph) return null;
  return {
    part: document.getActiveTab().getId(),
    before: neighbours_(paragraph, -1, reach).reverse(),
    paragraph: textOf_(paragraph),
    after: neighbours_(paragraph, 1, reach),
    offset: place.offset,
    selected: place.selected,
  };
}

/** @param {Caret} caret @param {Piece[]} pieces */
function insert(caret, pieces) {
  const addition = joined_(pieces);
  const inserted = cursorAt_(caret)?.insertText(addition);
  if (!inserted) return false;
  const document = DocumentApp.getActiveDocument();
  document.setCursor(document.getActiveTab().asDocumentTab().newPosition(inserted, addition.length));
  link_(inserted, 0, pieces);
  return true;
}

/** @param {Caret} caret @param {Paragraph[]} paragraphs */
function addParagraphs(caret, paragraphs) {
  const cursor = cursorAt_(caret);
  const current = cursor && paragraphAt_(cursor.getElement());
  if (!current) return false;
  // A table's cell takes paragraphs just as the body does.
  const container = /** @type {GoogleAppsScript.Document.Body} */ (/** @type {unknown} */ (current.getParent()));
  let index = container.getChildIndex(current) + (caret.paragraph ? 1 : 0);
  const { HEADING2, NORMAL } = DocumentApp.ParagraphHeading;
  for (const { heading, pieces } of paragraphs) {
    const added = container.insertParagraph(index++, joined_(pieces)).setHeading(heading ? HEADING2 : NORMAL);
    link_(added.editAsText(), 0, pieces);
  }
  return true;
}

/** @param {(Place & {text: string})[]} changes last first @returns how many were made */
function replace(changes) {
  // All are found before any is made, since one paragraph may hold several.
  const texts = textsAt_(changes);
  for (const [index, { start, end, text }] of changes.entries()) {
    // New text takes the style of what comes before it, so it goes in behind the old.
    texts[index]?.insertText(end, text);
    texts[index]?.deleteText(start, end - 1);
  }
  return texts.filter(Boolean).length;
}

/** @param {Place} place @param {Citation} citation */
function cite(place, citation) {
  const [text] = textsAt_([place]);
  if (!text) return false;
  const pieces = [{ text: "", citation }];
  text.insertText(place.end, joined_(pieces));
  link_(text, place.end, pieces);
  return true;
}

/** @param {Place} place */
function select(place) {
  const [text] = textsAt_([place]);
  if (!text) return false;
  const document = DocumentApp.getActiveDocument();
  const range = document.getActiveTab().asDocumentTab().newRange();
  document.setSelection(range.addElement(text, place.start, place.end - 1).build());
  return true;
}

/** DocumentApp cannot make footnotes, so citations go in brackets. @param {Piece[]} pieces */
function joined_(pieces) {
  return pieces.map(({ text, citation }) => (citation ? `${text} (${citation.text})` : text)).join("");
}

/** Links each citation's words but not its brackets, so that further typing is no part of the link.
 * @param {GoogleAppsScript.Document.Text} text @param {number} start of the pieces in it @param {Piece[]} pieces */
function link_(text, start, pieces) {
  let end = start;
  for (const piece of pieces) {
    end += joined_([piece]).length;
    const { text: words = "", url = "" } = piece.citation ?? {};
    if (/^https?:\/\//i.test(url)) text.setLinkUrl(end - 1 - words.length, end - 2, url);
  }
}

/** The cursor, or a selection within one stretch of text. @param {GoogleAppsScript.Document.Document} document */
function selectionOf_(document) {
  const cursor = document.getCursor();
  if (cursor) return { element: cursor.getElement(), offset: cursor.getSurroundingTextOffset(), selected: 0 };
  const [range, another] = document.getSelection()?.getRangeElements() ?? [];
  if (!range || another) return null;
  const element = range.getElement();
  if (isParagraph_(element)) return { element, offset: 0, selected: textOf_(element).length };
  const { TEXT } = DocumentApp.ElementType;
  if (element.getType() !== TEXT) return null;
  const start = range.isPartial() ? range.getStartOffset() : 0;
  const end = range.isPartial() ? range.getEndOffsetInclusive() + 1 : textOf_(element).length;
  // Footnotes and pictures split a paragraph's text into several elements.
  let offset = start;
  for (let earlier = element.getPreviousSibling(); earlier; earlier = earlier.getPreviousSibling()) {
    if (earlier.getType() === TEXT) offset += textOf_(earlier).length;
  }
  return { element, offset, selected: end - start };
}

/** @param {Caret} caret @returns null if the cursor has moved, or the text around it has changed */
function cursorAt_({ part, previous, paragraph, offset }) {
  const now = readAround(1);
  const same = now?.part === part && (now.before[0] ?? null) === previous && now.paragraph === paragraph;
  return same && now.offset === offset ? DocumentApp.getActiveDocument().getCursor() : null;
}

/** @param {Place[]} places @returns for each its paragraph's text, or null if that has changed */
function textsAt_(places) {
  const tab = DocumentApp.getActiveDocument().getActiveTab();
  const [active, paragraphs] = [tab.getId(), tab.asDocumentTab().getBody().getParagraphs()];
  return places.map(({ part, index, paragraph: expected }) => {
    const paragraph = active === part && paragraphs[index];
    return paragraph && textOf_(paragraph) === expected ? paragraph.editAsText() : null;
  });
}

/** @param {Part} paragraph */
function textOf_(paragraph) {
  return paragraph.asText().getText().replace(/\r/g, "\n");
}

/** @param {Part} part */
function isParagraph_(part) {
  const { PARAGRAPH, LIST_ITEM } = DocumentApp.ElementType;
  return [PARAGRAPH, LIST_ITEM].includes(part.getType());
}

/** @param {Part} part @returns null outside the body, such as in a header or a footnote */
function paragraphAt_(part) {
  let paragraph = null;
  for (let /** @type {Part | null} */ outer = part; outer; outer = outer.getParent()) {
    if (outer.getType() === DocumentApp.ElementType.BODY_SECTION) return paragraph;
    if (!paragraph && isParagraph_(outer)) paragraph = outer;
  }
  return null;
}

/** The text of the nearest paragraphs on one side, into and out of tables.
 * @param {Part} paragraph @param {1 | -1} direction @param {number} count */
function neighbours_(paragraph, direction, count) {
  /** @type {string[]} */
  const found = [];
  /** @param {Part} part */
  function collect(part) {
    if (isParagraph_(part)) found.push(textOf_(part));
    else if ("getNumChildren" in part) {
      const container = /** @type {GoogleAppsScript.Document.ContainerElement} */ (part);
      const size = container.getNumChildren();
      for (let step = 0; step < size && found.length < count; step += 1) {
        collect(container.getChild(direction > 0 ? step : size - 1 - step));
      }
    }
  }
  let part = paragraph;
  while (found.length < count && part.getType() !== DocumentApp.ElementType.BODY_SECTION) {
    const sibling = direction > 0 ? part.getNextSibling() : part.getPreviousSibling();
    if (sibling) collect(sibling);
    part = sibling ?? part.getParent();
  }
  return found;
}
