/** A copy of a word processor's paragraphs, kept current from the few around the cursor. */

/** @import { Excerpt } from "./types.js" */
import { sharedEnds } from "./text.js";

/** How many paragraphs a poll reads on each side of the cursor. */
export const REACH = 2;
/** How many paragraphs may come or go between two polls before the document is read again. */
const SLACK = 2;
const SEPARATOR = "\n\n";

export class Paragraphs {
  part = "";
  /** @type {string[]} */
  all = [];
  #lastIndex = 0;

  get text() {
    return this.all.join(SEPARATOR);
  }

  /** @param {number} index */
  startOf(index) {
    return this.all.slice(0, index).reduce((sum, paragraph) => sum + paragraph.length + SEPARATOR.length, 0);
  }

  /** The paragraph that holds an offset into `text`. @param {number} offset */
  locate(offset) {
    let start = 0;
    for (const [index, paragraph] of this.all.entries()) {
      if (offset <= start + paragraph.length) return { part: this.part, index, paragraph, offset: offset - start };
      start += paragraph.length + SEPARATOR.length;
    }
    throw new RangeError("The place is past the end of the document.");
  }

  /**
   * Puts an excerpt in its place. Neither host gives a paragraph's number cheaply, so the place is the stretch that
   * starts and ends as the excerpt does, differs least in between, and lies nearest to the last one.
   * @param {Excerpt} excerpt
   * @returns {number | null} the index of the cursor's paragraph, or null if the document must be read again
   */
  absorb({ part, before, paragraph, after }) {
    if (part !== this.part) return null;
    const seen = [...before, paragraph, ...after];
    const atStart = before.length < REACH;
    const atEnd = after.length < REACH;
    let best = null;
    for (let start = 0; start < (atStart ? 1 : this.all.length); start += 1) {
      if (!atStart && this.all[start] !== seen[0]) continue;
      for (let length = Math.max(1, seen.length - SLACK); length <= seen.length + SLACK; length += 1) {
        const end = start + length;
        if (atEnd ? end !== this.all.length : this.all[end - 1] !== seen.at(-1)) continue;
        const { head, tail } = sharedEnds(this.all.slice(start, end), seen);
        const changes = length + seen.length - 2 * (head + tail);
        const distance = Math.abs(start + before.length - this.#lastIndex);
        const typedOn = distance === 0 && head === before.length && tail === after.length && length === seen.length;
        // Empty paragraphs are all alike, so any other change needs words that have stayed put on both sides of it.
        const anchored =
          (atStart || seen.slice(0, head).some(Boolean)) && (atEnd || seen.slice(seen.length - tail).some(Boolean));
        if (changes && !typedOn && !anchored) continue;
        const cost = changes * this.all.length + distance;
        if (!best || cost < best.cost) best = { start, length, cost };
      }
    }
    if (!best) return null;
    this.all.splice(best.start, best.length, ...seen);
    this.#lastIndex = best.start + before.length;
    return this.#lastIndex;
  }
}
