/** The browser editor's side of the pane: a real text area, so that undo, spelling and screen readers all work. */

/** @import { Edit, Figure, MarkdownHost, Snapshot, Span } from "../pane/types.js" */
import { lengthBeforeNote, positionAt } from "../pane/text.js";
import { Mirror } from "./mirror.js";

/** @implements {MarkdownHost} */
export class TextAreaHost {
  /** @type {"markdown"} */
  languageId = "markdown";
  acceptKey = "Tab";
  #area;
  #mirror;
  #text = "";
  #ghost = "";
  /** @type {Figure[]} */
  #figures = [];
  #editing = false;
  #paintQueued = false;
  /** @type {(now: Snapshot) => void} */
  #changed = () => {};

  /** @param {HTMLTextAreaElement} area @param {HTMLElement} mirror */
  constructor(area, mirror) {
    this.#area = area;
    this.#mirror = new Mirror(mirror);
    this.#mirror.showText("");
  }

  /** @param {(now: Snapshot) => void} changed */
  watch(changed) {
    this.#changed = changed;
    this.#area.addEventListener("input", () => this.#report());
    // Reading a text area's value copies all of it, which a moved caret does not need.
    document.addEventListener("selectionchange", () => changed({ text: this.#text, cursor: this.#cursor() }));
    this.#report();
  }

  /** @param {Snapshot} seen @param {string} text */
  async insert(seen, text) {
    const { cursor } = seen;
    return cursor !== null && cursor === this.#cursor() && this.apply(seen, [{ start: cursor, end: cursor, text }]);
  }

  /** @param {Snapshot} seen @param {Edit} edit */
  async replace(seen, edit) {
    return this.apply(seen, [edit]);
  }

  /** Edits the text, leaving the caret and the page where they were. @param {Snapshot} seen @param {Edit[]} edits */
  apply(seen, edits) {
    const area = this.#area;
    if (seen.text !== area.value) return false;
    const scroller = area.closest("main");
    const top = scroller?.scrollTop;
    const origin = area.selectionEnd;
    let caret = origin;
    for (const { start, end, text } of edits) {
      if (end <= origin) caret += start === origin ? lengthBeforeNote(text) : text.length - (end - start);
    }
    area.focus({ preventScroll: true });
    this.#editing = true;
    for (const { start, end, text } of edits.toSorted((one, other) => one.start - other.start).reverse()) {
      area.setSelectionRange(start, end);
      document.execCommand("insertText", false, text); // the only way to edit that keeps the undo history
    }
    this.#editing = false;
    area.setSelectionRange(caret, caret);
    if (edits.some((edit) => edit.start !== origin)) scroller?.scrollTo({ top });
    this.#report();
    return true;
  }

  /** @param {Snapshot} seen @param {Span} span */
  async reveal(seen, { start, end }) {
    if (seen.text !== this.#area.value) return false;
    this.#area.focus({ preventScroll: true });
    this.#area.setSelectionRange(start, end);
    this.#mirror.scrollToLine(positionAt(seen.text, start).line);
    return true;
  }

  /** @param {Figure[]} figures */
  mark(figures) {
    this.#figures = figures;
    this.#paint();
  }

  /** @param {string} text */
  showGhost(text) {
    this.#ghost = text;
    this.#paint();
  }

  #cursor() {
    const { selectionStart, selectionEnd } = this.#area;
    return selectionStart === selectionEnd ? selectionEnd : null;
  }

  #report() {
    if (this.#editing) return;
    const text = this.#area.value;
    const edited = text !== this.#text;
    this.#text = text;
    this.#changed({ text, cursor: this.#cursor() }); // first, so that the server works while this page paints
    if (!edited) return;
    this.#mirror.showText(text);
    this.#paint();
  }

  /** One key changes the text, the underlines and the ghost text. They are painted together. */
  #paint() {
    if (this.#paintQueued) return;
    this.#paintQueued = true;
    queueMicrotask(() => {
      this.#paintQueued = false;
      this.#mirror.decorate(this.#figures, this.#area.selectionEnd, this.#ghost);
    });
  }
}
