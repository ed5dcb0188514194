/** Follows a word processor that reports no keys, by polling through its adapter. */

/** @import { Adapter, Citation, Edit, Figure, Place, RichHost, Snapshot, Span } from "./types.js" */
import { Paragraphs, REACH } from "./paragraphs.js";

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
    await this.#inTurn(() => this.#read()).catch(this.#failed);
    this.#pollWaiting = false;
  }

  /** @param {Snapshot} seen @param {string} text @param {Citation} [citation] */
  async insert(seen, text, citation) {
    if (seen.cursor === null || seen.text !== this.#paragraphs.text) return false;
    const { index, ...caret } = this.#paragraphs.locate(seen.cursor);
    const previous = this.#paragraphs.all[index - 1] ?? null;
    return this.#inTurn(async () => {
      const done = await this.#adapter.insert({ ...caret, previous }, text, citation ?? null);
      await this.#read();
      return done;
    });
  }

  /** @param {Snapshot} seen @param {Edit} edit */
  replace(seen, edit) {
    return this.#change(seen, edit, (place) => this.#adapter.replace(place, edit.text));
  }

  /** @param {Snapshot} seen @param {Span} span @param {Citation} citation */
  cite(seen, span, citation) {
    return this.#change(seen, span, (place) => this.#adapter.cite(place, citation));
  }

  /** @param {Snapshot} seen @param {Span} span */
  reveal(seen, span) {
    return this.#change(seen, span, (place) => this.#adapter.select(place));
  }

  /** @param {Figure[]} figures */
  mark(figures) {
    if (!this.#adapter.mark) return;
    const flagged = figures.filter(({ verdict }) => verdict !== "supported");
    // The host moves its marks with the text, so only another set of figures needs new ones.
    const content = JSON.stringify(flagged.map(({ text, verdict }) => [text, verdict]));
    if (content === this.#marked) return;
    this.#marked = content;
    const places = flagged.map((figure) => ({ ...this.#place(figure), verdict: figure.verdict }));
    this.#inTurn(async () => {
      if (!(await this.#adapter.mark?.(places))) this.#marked = "";
    }).catch(this.#failed);
  }

  /** @param {Span} span @returns {Place} */
  #place({ start, end }) {
    const { offset, ...paragraph } = this.#paragraphs.locate(start);
    return { ...paragraph, start: offset, end: offset + end - start };
  }

  /** @param {Snapshot} seen @param {Span} span @param {(place: Place) => Promise<boolean>} action */
  async #change(seen, span, action) {
    if (seen.text !== this.#paragraphs.text) return false;
    const place = this.#place(span);
    return this.#inTurn(async () => {
      const done = await action(place);
      this.#readAt = -Infinity; // the place may be far from the cursor, where polls do not look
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
    const cursor = excerpt && index !== null ? paragraphs.startOf(index) + excerpt.offset : null;
    this.#changed({ text: paragraphs.text, cursor });
  }
}
