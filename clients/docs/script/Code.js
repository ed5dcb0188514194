/**
 * The part of truenib that runs at Google. It reads and edits the active tab for the sidebar, and calls nobody.
 * Apps Script lets the sidebar call any function whose name does not end in "_".
 */

/** @import { Caret, Citation, Place } from "../../pane/types.js" */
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
  const cursor = document.getCursor();
  const paragraph = cursor && paragraphAt_(cursor.getElement());
  if (!cursor || !paragraph) return null;
  return {
    part: document.getActiveTab().getId(),
    before: neighbours_(paragraph, -1, reach).reverse(),
    paragraph: textOf_(paragraph),
    after: neighbours_(paragraph, 1, reach),
    offset: cursor.getSurroundingTextOffset(),
  };
}

/** @param {Caret} caret @param {string} text @param {Citation | null} citation */
function insert(caret, text, citation) {
  const now = readAround(1);
  if (!now || now.part !== caret.part || (now.before[0] ?? null) !== caret.previous) return false;
  if (now.paragraph !== caret.paragraph || now.offset !== caret.offset) return false;
  const document = DocumentApp.getActiveDocument();
  const addition = citation ? text + inBrackets_(citation) : text;
  const inserted = document.getCursor()?.insertText(addition);
  if (!inserted) return false;
  document.setCursor(document.getActiveTab().asDocumentTab().newPosition(inserted, addition.length));
  if (citation) link_(inserted, text.length, citation);
  return true;
}

/** @param {Place} place @param {string} replacement */
function replace(place, replacement) {
  const text = textAt_(place);
  if (!text) return false;
  // New text takes the style of what comes before it, so it goes in behind the old.
  text.insertText(place.end, replacement);
  text.deleteText(place.start, place.end - 1);
  return true;
}

/** @param {Place} place @param {Citation} citation */
function cite(place, citation) {
  const text = textAt_(place);
  if (!text) return false;
  text.insertText(place.end, inBrackets_(citation));
  link_(text, place.end, citation);
  return true;
}

/** @param {Place} place */
function select(place) {
  const text = textAt_(place);
  if (!text) return false;
  const document = DocumentApp.getActiveDocument();
  const range = document.getActiveTab().asDocumentTab().newRange();
  document.setSelection(range.addElement(text, place.start, place.end - 1).build());
  return true;
}

/** DocumentApp cannot make footnotes. @param {Citation} citation */
function inBrackets_(citation) {
  return ` (${citation.text})`;
}

/** Links the words but not the brackets, so that further typing is no part of the link.
 * @param {GoogleAppsScript.Document.Text} text @param {number} start @param {Citation} citation */
function link_(text, start, { text: words, url }) {
  const first = start + " (".length;
  if (url && /^https?:\/\//i.test(url)) text.setLinkUrl(first, first + words.length - 1, url);
}

/** @param {Place} place @returns null if the paragraph has changed */
function textAt_({ part, index, paragraph: expected }) {
  const tab = DocumentApp.getActiveDocument().getActiveTab();
  const paragraph = tab.getId() === part && tab.asDocumentTab().getBody().getParagraphs()[index];
  return paragraph && textOf_(paragraph) === expected ? paragraph.editAsText() : null;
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
