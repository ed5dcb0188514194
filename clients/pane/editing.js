/** Every change that a client makes to the draft. */

/** @import { Draft } from "./draft.js" */
/** @import { Ask, Citation, Edit, EditKind, Fact, MarkdownEditor, Paragraph, Part, Piece, Range, RichHost, Snapshot, Span } from "./types.js" */
import { spansIn } from "./text.js";

/** @param {boolean} done @returns {asserts done} */
function confirm(done) {
  if (!done) throw new Error("The document changed in the meantime, so it was left as it is. Try again.");
}

/** A word processor has paragraphs and headings where Markdown has lines and hashes. @param {Piece[]} pieces */
export function paragraphsOf(pieces) {
  /** @type {Paragraph[]} */
  const paragraphs = [];
  for (const { text, citation } of pieces) {
    for (const [index, line] of text.split(/\n+/).entries()) {
      const hashes = /^#+ /.exec(line)?.[0] ?? "";
      const opens = index > 0 || !paragraphs.length;
      if (opens) paragraphs.push({ heading: Boolean(hashes), pieces: [] });
      if (line) paragraphs.at(-1)?.pieces.push({ text: opens ? line.slice(hashes.length) : line });
    }
    const last = citation && paragraphs.findLast((paragraph) => paragraph.pieces.length)?.pieces.at(-1);
    if (last) last.citation = citation;
  }
  return paragraphs.filter((paragraph) => paragraph.pieces.length);
}

export class Editing {
  #ask;
  #draft;
  #host;

  /** @param {Ask} ask @param {Draft} draft @param {MarkdownEditor | RichHost} host */
  constructor(ask, draft, host) {
    this.#ask = ask;
    this.#draft = draft;
    this.#host = host;
  }

  /** Inserts at the cursor, and cites each part that has a fact. @param {Part[]} parts */
  async insert(parts) {
    const seen = this.#draft.now;
    const cursor = this.cursor();
    if (this.#host.languageId === "markdown") return this.#write(this.#host, cursor, parts);
    confirm(await this.#host.insert(seen, await this.#pieces(parts)));
  }

  /** The same, as paragraphs of their own after the cursor's. @param {Part[]} parts */
  async addParagraphs(parts) {
    await this.look();
    const seen = this.#draft.now;
    const cursor = this.cursor();
    if (this.#host.languageId === "plaintext") {
      return confirm(await this.#host.addParagraphs(seen, paragraphsOf(await this.#pieces(parts))));
    }
    const end = cursor + seen.text.slice(cursor).search(/\n|$/);
    const lead = seen.text.slice(Math.max(0, end - 2), end).padStart(2, "\n");
    const before = lead === "\n\n" ? "" : lead.endsWith("\n") ? "\n" : "\n\n";
    const after = /^\n[^\n]/.test(seen.text.slice(end, end + 2)) ? "\n" : "";
    return this.#write(this.#host, end, [{ text: before }, ...parts, { text: after }]);
  }

  /** @param {Fact} fact */
  async insertFact(fact) {
    const seen = this.#draft.now;
    const host = this.#host;
    if (host.languageId === "markdown") {
      const { edits } = await this.#citation(this.cursor(), { fact, insertFact: true });
      return confirm(await host.apply(seen, edits, "change"));
    }
    const { edits, citation } = await this.#citation(this.cursor(), { fact, insertFact: true, style: "none" });
    confirm(await host.insert(seen, [{ text: edits.map((edit) => edit.text).join(""), citation }]));
  }

  /** @param {Span} span @param {Fact} fact */
  async cite(span, fact) {
    confirm(await this.#cite(span, fact, "change"));
  }

  /** @param {Span | undefined} span none if what was to be replaced has changed @param {string} text */
  async replace(span, text) {
    confirm(span !== undefined);
    confirm((await this.replaceAll([{ start: span.start, end: span.end, text }])) === 1);
  }

  /** In one step of the host's history, if it has such. @param {Edit[]} edits @returns how many were made */
  async replaceAll(edits) {
    const [seen, host] = [this.#draft.now, this.#host];
    if (host.languageId === "plaintext") return host.replace(seen, edits);
    return (await host.apply(seen, edits, "change")) ? edits.length : 0;
  }

  /** @param {Span} span */
  async reveal(span) {
    confirm(await this.#host.reveal(this.#draft.now, span));
  }

  /** A word processor's cursor may have moved since it was last polled, and text far from it changed. */
  async look(whole = false) {
    if (this.#host.languageId === "plaintext") await this.#host.look(whole);
  }

  cursor() {
    const { cursor } = this.#draft.now;
    if (cursor === null) throw new Error("Click in the text where it should go, with nothing selected.");
    return cursor;
  }

  /** The text goes in at once, and its citations follow. @param {MarkdownEditor} host @param {number} start @param {Part[]} parts */
  async #write(host, start, parts) {
    const draft = this.#draft;
    const text = parts.map((part) => part.text).join("");
    confirm(await host.apply(draft.now, [{ start, end: start, text }], "insertion"));
    const written = draft.now;
    let end = start;
    for (const { text, fact } of parts) {
      end += text.length;
      if (fact) await this.#citeFollowing(written, { start: end - 1, end }, fact);
    }
  }

  /** The writer may be typing on already, and then it asks again. @param {Snapshot} seen @param {Span} span @param {Fact} fact */
  async #citeFollowing(seen, span, fact) {
    const before = this.#draft.now;
    const moved = this.#draft.follow(seen, span);
    confirm(moved !== undefined);
    if (await this.#cite(moved, fact, "citation")) return;
    confirm(this.#draft.now.text !== before.text);
    await this.#citeFollowing(seen, span, fact);
  }

  /** @param {Part[]} parts @returns {Promise<Piece[]>} */
  #pieces(parts) {
    return Promise.all(
      parts.map(async ({ text, fact }) =>
        fact ? { text, citation: (await this.#citation(this.cursor(), { fact })).citation } : { text },
      ),
    );
  }

  /** @param {Span} span @param {Fact} fact @param {EditKind} kind */
  async #cite(span, fact, kind) {
    const seen = this.#draft.now;
    const host = this.#host;
    const { edits, citation } = await this.#citation(span.end, { fact });
    return host.languageId === "markdown" ? host.apply(seen, edits, kind) : host.cite(seen, span, citation);
  }

  /** @param {number} offset @param {object} request @returns {Promise<{edits: Edit[], citation: Citation}>} */
  async #citation(offset, request) {
    const spanOf = spansIn(this.#draft.now.text);
    /** @type {{edits: {range: Range, newText: string}[], citation: Citation}} */
    const { edits, citation } = await this.#ask("truenib/cite", { ...this.#draft.at(offset), ...request });
    return { citation, edits: edits.map(({ range, newText }) => ({ ...spanOf(range), text: newText })) };
  }
}
