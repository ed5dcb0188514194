/** "Update figures" and "Fill blanks". The server chooses the changes, and this makes those that still hold. */

/** @import { Desk } from "./tools.js" */
/** @import { Ask, Snapshot, Update, UpdateRow, Updating } from "./types.js" */
import { placed } from "./placing.js";
import { counted } from "./wording.js";

/** @typedef {{desk: Desk, seen: Snapshot, update: Update}} Proposal */

/** @param {Update} update */
const rowsOf = ({ figures, words, unsettled }) => [...figures, ...words, ...unsettled];

/** @param {UpdateRow} row @param {number} start */
const identity = ({ before, text, fix, after }, start) => JSON.stringify([start, before, text, fix, after]);

/** @param {Desk} desk @param {UpdateRow[]} rows */
async function write({ editing }, rows) {
  return rows.length && editing.replaceAll(rows.map(({ start, end, text, fix = text }) => ({ start, end, text: fix })));
}

/** @implements {Updating} */
export class Updater {
  #ask;
  #desk;
  /** @type {Proposal | undefined} */
  #shown;
  #lastId = 0;

  /** @param {Ask} ask @param {() => Desk} desk the draft that the writer is in */
  constructor(ask, desk) {
    this.#ask = ask;
    this.#desk = desk;
  }

  async propose() {
    this.#shown = await this.#proposal(this.#desk());
    return this.#shown.update;
  }

  /** A change is made only if the server still proposes it, in the same sentence: the title or a source may have changed too.
   * @param {number[]} ids */
  async apply(ids) {
    if (!this.#shown) throw new Error("There is no preview to apply.");
    const { desk, seen, update } = this.#shown;
    const now = await this.#proposal(desk);
    const wanted = new Set(ids);
    const ticked = rowsOf(update).filter(({ id }) => wanted.has(id));
    const identities = new Set(ticked.map((row) => identity(row, desk.draft.follow(seen, row)?.start ?? -1)));
    const holding = rowsOf(now.update).filter((row) => row.fix && identities.has(identity(row, row.start)));
    const made = await write(desk, holding);
    const rest = ids.length - made;
    const refusal = `${rest} ${rest === 1 ? "was" : "were"} not made, as the text or its source has changed since the preview.`;
    return `Made ${counted(made, "change")}.${rest ? ` ${refusal}` : ""}`;
  }

  async fillBlanks() {
    const { desk, update } = await this.#proposal(this.#desk());
    const blanks = rowsOf(update).filter(({ kind }) => kind === "blank");
    if (!blanks.length) return "There are no blanks.";
    const proven = blanks.filter(({ fix }) => fix);
    const made = await write(desk, proven);
    if (made < proven.length)
      throw new Error(`Filled ${made} of ${proven.length}, as the document changed. Try again.`);
    const rest = blanks.length - made;
    return `Filled ${counted(made, "blank")}.${rest ? ` ${rest} without proof ${rest === 1 ? "is" : "are"} left.` : ""}`;
  }

  /** @param {number} id */
  async reveal(id) {
    const shown = this.#shown;
    const row = shown && rowsOf(shown.update).find((each) => each.id === id);
    const span = row && shown.desk.draft.follow(shown.seen, row);
    if (!span) throw new Error("That text has changed since the preview.");
    await shown.desk.editing.reveal(span);
  }

  /** For the draft as it is on return. @param {Desk} desk @returns {Promise<Proposal>} */
  async #proposal(desk) {
    const { draft, editing } = desk;
    await editing.look(true);
    for (;;) {
      const { text } = draft.now;
      const parts = await this.#ask("truenib/updates", { textDocument: draft.textDocument });
      if (draft.now.text !== text) continue;
      /** @param {keyof Update} name @returns {UpdateRow[]} */
      const rows = (name) =>
        /** @type {UpdateRow[]} */ (placed(parts[name], text)).map((row) => ({ ...row, id: ++this.#lastId }));
      return {
        desk,
        seen: draft.now,
        update: { figures: rows("figures"), words: rows("words"), unsettled: rows("unsettled") },
      };
    }
  }
}
