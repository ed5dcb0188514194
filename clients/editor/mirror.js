/** Paints the draft, with underlines and ghost text, beneath the text area. Only lines that change are touched. */

/** @import { Figure } from "../pane/types.js" */
import { element } from "../pane/dom.js";
import { sharedEnds } from "../pane/text.js";

/** @typedef {{start: number, end: number, verdict?: string, ghost?: string}} Decoration columns of one line */

/** @param {string} line @param {Decoration[]} decorations in order */
function pieces(line, decorations) {
  /** @type {(Node | string)[]} */
  const made = [];
  let column = 0;
  for (const { start, end, verdict, ghost } of decorations) {
    if (start < column) continue;
    made.push(line.slice(column, start));
    // The break lets ghost text wrap without taking the half-typed word away from the caret.
    if (ghost) made.push(element("wbr"), element("span", { class: "ghost" }, ghost));
    else made.push(element("mark", { class: verdict ?? "" }, line.slice(start, end)));
    column = end;
  }
  return [...made, line.slice(column)];
}

export class Mirror {
  #root;
  /** @type {string[]} */
  #lines = [];
  /** @type {HTMLElement[]} */
  #rows = [];
  /** @type {Map<HTMLElement, {line: string, content: string}>} the decorated rows, and what each shows */
  #decorated = new Map();

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
  }

  /** @param {string} text */
  showText(text) {
    const lines = text.split("\n");
    const { head, tail } = sharedEnds(this.#lines, lines);
    const added = lines
      .slice(head, lines.length - tail)
      .map((line) => element("div", /^#{1,6} /.test(line) ? { class: "heading" } : {}, line));
    const kept = this.#rows.slice(this.#rows.length - tail);
    for (const row of this.#rows.slice(head, this.#rows.length - tail)) row.remove();
    for (const row of added) this.#root.insertBefore(row, kept[0] ?? null);
    this.#rows = this.#rows.slice(0, head).concat(added, kept);
    this.#lines = lines;
  }

  /** @param {Figure[]} figures in order @param {number} cursor @param {string} ghost */
  decorate(figures, cursor, ghost) {
    /** @type {Decoration[]} */
    const all = ghost ? [...figures, { start: cursor, end: cursor, ghost }] : [...figures];
    all.sort((one, other) => one.start - other.start || one.end - other.end);
    const earlier = this.#decorated;
    this.#decorated = new Map();
    let lineStart = 0;
    let next = 0;
    for (const [index, line] of this.#lines.entries()) {
      const row = this.#rows[index];
      if (!row || next === all.length) break;
      const here = [];
      for (let each = all[next]; each && each.start <= lineStart + line.length; each = all[++next]) {
        // An underline that the cursor is inside would otherwise hide the ghost text.
        if (ghost && each.start < cursor && cursor < each.end) continue;
        here.push({
          start: each.start - lineStart,
          end: each.end - lineStart,
          verdict: each.verdict,
          ghost: each.ghost,
        });
      }
      lineStart += line.length + 1;
      if (!here.length) continue;
      const content = JSON.stringify(here);
      if (earlier.get(row)?.content !== content) row.replaceChildren(...pieces(line, here));
      this.#decorated.set(row, { line, content });
    }
    for (const [row, { line }] of earlier) if (!this.#decorated.has(row)) row.textContent = line;
  }

  /** @param {number} index */
  scrollToLine(index) {
    this.#rows[index]?.scrollIntoView({ block: "nearest" });
  }
}
