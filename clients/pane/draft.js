/** The draft as the host last reported it, kept in step with the server's copy. */

/** @import { Server } from "./server.js" */
/** @import { Edit, Snapshot, Span } from "./types.js" */
import { difference, positionAt } from "./text.js";

export class Draft {
  /** @type {Snapshot} Replaced, never changed, so that holding one shows whether the draft has moved on. */
  now = { text: "", cursor: null };
  textDocument = { uri: "untitled:draft" };
  #version = 0;
  #server;
  /** @type {((edit: Edit | null, earlier: Snapshot) => void)[]} */
  #listeners = [];

  /** @param {Server} server @param {string} languageId */
  constructor(server, languageId) {
    this.#server = server;
    server.on("open", () => {
      const textDocument = { ...this.textDocument, languageId, version: this.#version, text: this.now.text };
      server.tell("textDocument/didOpen", { textDocument });
    });
  }

  /** @param {(edit: Edit | null, earlier: Snapshot) => void} listener has no edit if only the cursor moved */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /** @param {Snapshot} now */
  update(now) {
    const earlier = this.now;
    const edit = difference(earlier.text, now.text);
    if (!edit && now.cursor === earlier.cursor) return;
    if (edit) {
      this.#server.tell("textDocument/didChange", {
        textDocument: { ...this.textDocument, version: ++this.#version },
        contentChanges: [{ range: this.range(edit), text: edit.text }],
      });
    }
    this.now = now;
    for (const listener of this.#listeners) listener(edit, earlier);
  }

  /** @param {number} offset */
  at(offset) {
    return { textDocument: this.textDocument, position: positionAt(this.now.text, offset) };
  }

  /** @param {Span} span */
  range({ start, end }) {
    return { start: positionAt(this.now.text, start), end: positionAt(this.now.text, end) };
  }
}
