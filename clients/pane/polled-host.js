/** Follows a word processor that reports no keys, by polling through its adapter. */

/** @import { Adapter, Caret, Citation, Edit, Finding, Paragraph, Piece, Place, RichHost, Snapshot, Span } from "./types.js" */
import { Paragraphs, REACH } from "./paragraphs.js";
import { lastFirst, snapshot } from "./text.js";

/** Catches changes far from the cursor, such as a colleague's or Replace All. */
const REREAD_EVERY_MS = 60_000;
/** The wait after a whole read in which the cursor's paragraph was not found. */
const REREAD_WHEN_LOST_MS = 5000;

/** @implements {RichHost} */
export class PolledHost {
  /** @type {"plaintext"} */
  languageId = "plaintext";
  #adapter;
  #paragraphs = new Paragraphs();
  #readAt = -Infinity;
  #lost = false;
  #marked = "[]";
  #pollWaiting = false;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {(now: Snapshot) => void} */
  #changed = () => {};
  /** @type {(error: unknown) => void} */
  #failed = () => {};

  /** @param {Adapter} adapter */
  constructor(adapter) {
    this.#adapter = adapter;
    this.acceptKey = adapter.acceptKey;
  }

  /** @param {(now: Snapshot) => void} changed @param {(error: unknown) => void} failed */
  async watch(changed, failed) {
    this.#changed = changed;
    this.#failed = failed;
    for (;;) {
      if (!document.hidden) await this.poll();
      await new Promise((resume) => setTimeout(resume, this.#adapter.pollMs));
    }
  }

  /** Looks at the cursor as soon as the host is free. */
  async poll() {
    if (this.#pollWaiting) return;
    this.#pollWaiting = true;
    await this.look().catch(this.#failed);
    this.#pollWaiting = false;
  }

  look(whole = false) {
    return this.#inTurn(() => {
      if (whole) this.#readAt = -Infinity;
      return this.#read();
    });
  }

  /** @param {Snapshot} seen @param {Piece[]} pieces */
  insert(seen, pieces) {
    return this.#write(seen, (caret) => this.#adapter.insert(caret, pieces));
  }

  /** @param {Snapshot} seen @param {Paragraph[]} paragraphs */
  addParagraphs(seen, paragraphs) {
    return this.#write(seen, (caret) => {
      this.#readAt = -Infinity; // there may be more of them than a poll reads
      return this.#adapter.addParagraphs(caret, paragraphs);
    });
  }

  /** @param {Snapshot} seen @param {Edit[]} edits */
  async replace(seen, edits) {
    if (seen.text !== this.#paragraphs.text) return 0;
    const changes = lastFirst(edits).map((edit) => ({ ...this.#place(edit), text: edit.text }));
    return this.#thenReadAll(() => this.#adapter.replace(changes));
  }

  /** @param {Snapshot} seen @param {Span} span @param {Citation} citation */
  cite(seen, span, citation) {
    return this.#change(seen, span, (place) => this.#adapter.cite(place, citation));
  }

  /** @param {Snapshot} seen @param {Span} span */
  reveal(seen, span) {
    return this.#change(seen, span, (place) => this.#adapter.select(place));
  }

  /** @param {Finding[]} findings */
  mark(findings) {
    if (!this.#adapter.mark) return;
    const flagged = findings.filter(({ verdict }) => verdict !== "supported");
    // The host moves its marks with the text, so only another set of findings needs new ones.
    const content = JSON.stringify(flagged.map(({ text, verdict }) => [text, verdict]));
    if (content === this.#marked) return;
    this.#marked = content;
    const places = flagged.map((finding) => ({ ...this.#place(finding), verdict: finding.verdict }));
    this.#inTurn(async () => {
      if (!(await this.#adapter.mark?.(places))) this.#marked = "";
    }).catch(this.#failed);
  }

  /** @param {Span} span @returns {Place} */
  #place({ start, end }) {
    const { offset, ...paragraph } = this.#paragraphs.locate(start);
    return { ...paragraph, start: offset, end: offset + end - start };
  }

  /** @param {Snapshot} seen @param {(caret: Caret) => Promise<boolean>} action */
  async #write(seen, action) {
    if (seen.cursor === null || seen.text !== this.#paragraphs.text) return false;
    const { index, ...caret } = this.#paragraphs.locate(seen.cursor);
    const previous = this.#paragraphs.all[index - 1] ?? null;
    return this.#inTurn(async () => {
      const done = await action({ ...caret, previous });
      await this.#read();
      return done;
    });
  }

  /** @param {Snapshot} seen @param {Span} span @param {(place: Place) => Promise<boolean>} action */
  async #change(seen, span, action) {
    if (seen.text !== this.#paragraphs.text) return false;
    const place = this.#place(span);
    return this.#thenReadAll(() => action(place));
  }

  /** The action may be far from the cursor, where polls do not look. @template T @param {() => Promise<T>} action */
  #thenReadAll(action) {
    return this.#inTurn(async () => {
      const done = await action();
      this.#readAt = -Infinity;
      await this.#read();
      return done;
    });
  }

  /** One call at a time: Google answers in any order, and an old poll must not undo a newer edit.
   * @template T @param {() => Promise<T>} job */
  #inTurn(job) {
    const result = this.#queue.then(job);
    this.#queue = result.catch(() => {});
    return result;
  }

  async #read() {
    const excerpt = await this.#adapter.readAround(REACH);
    const paragraphs = this.#paragraphs;
    const age = performance.now() - this.#readAt;
    let index = excerpt && age < REREAD_EVERY_MS ? paragraphs.absorb(excerpt) : null;
    if (age >= REREAD_EVERY_MS || (excerpt && index === null && (!this.#lost || age >= REREAD_WHEN_LOST_MS))) {
      const { part, paragraphs: all } = await this.#adapter.readAll();
      this.#readAt = performance.now();
      Object.assign(paragraphs, { part, all });
      index = excerpt && paragraphs.absorb(excerpt);
    }
    this.#lost = excerpt !== null && index === null;
    if (!excerpt || index === null) return this.#changed({ text: paragraphs.text, cursor: null });
    const start = paragraphs.startOf(index) + excerpt.offset;
    this.#changed(snapshot(paragraphs.text, start, start + excerpt.selected));
  }
}
