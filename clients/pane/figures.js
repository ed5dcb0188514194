/** The draft's figures and their verdicts, checked again once typing pauses. */

/** @import { Draft } from "./draft.js" */
/** @import { Server } from "./server.js" */
/** @import { Figure, Range } from "./types.js" */
import { ServerError } from "./rpc.js";
import { offsetsIn, spansAfter } from "./text.js";

const PAUSE_MS = 700;

/** Emits `change`. */
export class Figures extends EventTarget {
  /** @type {Figure[]} in the draft's order */
  all = [];
  checked = false;
  #timer = 0;
  #request = new AbortController();
  #server;
  #draft;
  #failed;

  /** @param {Server} server @param {Draft} draft @param {(error: unknown) => void} failed */
  constructor(server, draft, failed) {
    super();
    this.#server = server;
    this.#draft = draft;
    this.#failed = failed;
    for (const event of ["state", "truenib/sourcesChanged"]) server.on(event, () => this.#checkAfter(0));
    draft.onChange((edit) => {
      if (!edit) return;
      this.#show(spansAfter(this.all, edit));
      this.#checkAfter(PAUSE_MS);
    });
  }

  /** @param {Figure} figure */
  async markAsOwn(figure) {
    const { textDocument } = this.#draft;
    await this.#server.ask("truenib/ownFigure", { textDocument, range: this.#draft.range(figure) });
    this.#checkAfter(0);
  }

  /** @param {number} delay */
  #checkAfter(delay) {
    this.#request.abort();
    this.#request = new AbortController();
    window.clearTimeout(this.#timer);
    if (this.#server.state === "ready") this.#timer = window.setTimeout(() => this.#check(this.#request.signal), delay);
  }

  /** @param {AbortSignal} signal */
  async #check(signal) {
    try {
      /** @type {(Figure & {range: Range})[]} */
      const figures = await this.#server.ask("truenib/figures", { textDocument: this.#draft.textDocument }, signal);
      if (signal.aborted) return;
      const offsetOf = offsetsIn(this.#draft.now.text);
      const placed = figures.map(({ range, ...figure }) => ({
        ...figure,
        start: offsetOf(range.start),
        end: offsetOf(range.end),
      }));
      this.checked = true;
      this.#show(placed.sort((one, other) => one.start - other.start));
    } catch (error) {
      if (error instanceof ServerError && !error.overtaken) this.#failed(error);
    }
  }

  /** @param {Figure[]} figures */
  #show(figures) {
    this.all = figures;
    this.dispatchEvent(new Event("change"));
  }
}
