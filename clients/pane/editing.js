/** Every change that the pane makes to the draft. */

/** @import { Draft } from "./draft.js" */
/** @import { Ask, Citation, Edit, Fact, Figure, Host, Range, Span } from "./types.js" */
import { offsetsIn } from "./text.js";

/** @param {boolean} done */
function confirm(done) {
  if (!done) throw new Error("The document changed in the meantime, so it was left as it is. Try again.");
}

export class Editing {
  #ask;
  #draft;
  #host;

  /** @param {Ask} ask @param {Draft} draft @param {Host} host */
  constructor(ask, draft, host) {
    this.#ask = ask;
    this.#draft = draft;
    this.#host = host;
  }

  /** Inserts at the cursor. @param {string} text @param {Fact} [fact] the source of a figure in it */
  async accept(text, fact) {
    const seen = this.#draft.now;
    if (fact && this.#host.languageId === "plaintext") {
      const { citation } = await this.#citation(this.#cursor(), { fact });
      return confirm(await this.#host.insert(seen, text, citation));
    }
    confirm(await this.#host.insert(seen, text));
    if (!fact) return;
    // The writer may be typing on already. The figure stays where it is, so its citation can be asked for again.
    const end = this.#cursor();
    const upToFigure = this.#draft.now.text.slice(0, end);
    let cited = false;
    while (!cited && this.#draft.now.text.startsWith(upToFigure)) cited = await this.#cite({ start: end, end }, fact);
    confirm(cited);
  }

  /** @param {Fact} fact */
  async insertFact(fact) {
    const seen = this.#draft.now;
    const host = this.#host;
    if (host.languageId === "markdown") {
      const { edits } = await this.#citation(this.#cursor(), { fact, insertFact: true });
      return confirm(host.apply(seen, edits));
    }
    const { edits, citation } = await this.#citation(this.#cursor(), { fact, insertFact: true, style: "none" });
    confirm(await host.insert(seen, edits.map((edit) => edit.text).join(""), citation));
  }

  /** @param {Figure} figure @param {Fact} fact */
  async cite(figure, fact) {
    confirm(await this.#cite(figure, fact));
  }

  /** @param {Figure} figure @param {string} text */
  async fix({ start, end }, text) {
    confirm(await this.#host.replace(this.#draft.now, { start, end, text }));
  }

  /** @param {Figure} figure */
  async reveal(figure) {
    confirm(await this.#host.reveal(this.#draft.now, figure));
  }

  /** @param {Span} span @param {Fact} fact */
  async #cite(span, fact) {
    const seen = this.#draft.now;
    const host = this.#host;
    const { edits, citation } = await this.#citation(span.end, { fact });
    return host.languageId === "markdown" ? host.apply(seen, edits) : host.cite(seen, span, citation);
  }

  #cursor() {
    const { cursor } = this.#draft.now;
    if (cursor === null) throw new Error("Click in the text where it should go, with nothing selected.");
    return cursor;
  }

  /** @param {number} offset @param {object} request @returns {Promise<{edits: Edit[], citation: Citation}>} */
  async #citation(offset, request) {
    const offsetOf = offsetsIn(this.#draft.now.text);
    /** @type {{edits: {range: Range, newText: string}[], citation: Citation}} */
    const { edits, citation } = await this.#ask("truenib/cite", { ...this.#draft.at(offset), ...request });
    return {
      citation,
      edits: edits.map(({ range, newText }) => ({
        start: offsetOf(range.start),
        end: offsetOf(range.end),
        text: newText,
      })),
    };
  }
}
