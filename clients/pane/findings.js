/** What the server finds in the draft, such as figures with their verdicts. It looks again once typing pauses. */

/** @import { Draft } from "./draft.js" */
/** @import { Server } from "./server.js" */
/** @import { Finding, Range } from "./types.js" */
import { placed } from "./placing.js";
import { ServerError } from "./rpc.js";
import { spansAfter } from "./text.js";

const PAUSE_MS = 700;

/** @typedef {(server: Server, params: object, signal: AbortSignal) => Promise<(Partial<Finding> & {range: Range})[]>} Search */

/** @type {Search} */
export const findFigures = (server, params, signal) => server.ask("truenib/figures", params, signal);

/** @type {Search} */
export async function findOddWords(server, params, signal) {
  if (!server.settings.oddWords) return [];
  /** @type {{items: {code: string, range: Range, message: string}[]}} */
  const { items } = await server.ask("textDocument/diagnostic", params, signal);
  return items.flatMap(({ code, range, message }) => (code === "odd-word" ? { range, message, verdict: "odd" } : []));
}

/** Emits `change`. */
export class Findings extends EventTarget {
  /** @type {Finding[]} in the draft's order */
  all = [];
  checked = false;
  #timer = 0;
  #request = new AbortController();
  #server;
  #draft;
  #search;
  #failed;

  /** @param {Server} server @param {Draft} draft @param {Search} search @param {(error: unknown) => void} failed */
  constructor(server, draft, search, failed) {
    super();
    this.#server = server;
    this.#draft = draft;
    this.#search = search;
    this.#failed = failed;
    for (const event of ["state", "settings", "truenib/sourcesChanged"]) server.on(event, () => this.refresh());
    draft.onChange((edit) => {
      if (!edit) return;
      if (this.all.length) this.#show(spansAfter(this.all, edit));
      this.refresh(PAUSE_MS);
    });
  }

  refresh(delay = 0) {
    this.#request.abort();
    this.#request = new AbortController();
    window.clearTimeout(this.#timer);
    if (this.#server.state === "ready") this.#timer = window.setTimeout(() => this.#check(this.#request.signal), delay);
  }

  /** @param {AbortSignal} signal */
  async #check(signal) {
    try {
      const found = await this.#search(this.#server, { textDocument: this.#draft.textDocument }, signal);
      if (signal.aborted) return;
      this.checked = true;
      this.#show(placed(found, this.#draft.now.text));
    } catch (error) {
      if (error instanceof ServerError && !error.overtaken) this.#failed(error);
    }
  }

  /** @param {Finding[]} findings */
  #show(findings) {
    this.all = findings;
    this.dispatchEvent(new Event("change"));
  }
}
