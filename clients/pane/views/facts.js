/** Fact cards: those about the sentence at the cursor, or the results of a search. */

/** @import { Messages } from "../messages.js" */
/** @import { Ask, Fact, FactsAtCursor, Source } from "../types.js" */
import { button, element, fieldWithButton, refill, section, webLink } from "../dom.js";
import { sourceDetails } from "../wording.js";
import { addSources } from "./sources.js";

const SEARCH_LIMIT = 10;

/** @param {Source} source @param {(source: Source) => void} [openFile] for hosts that can open a file */
export function sourceLine(source, openFile) {
  const details = sourceDetails(source);
  const title =
    openFile && source.uri.startsWith("file:")
      ? button(source.title, () => openFile(source), { class: "link" })
      : webLink(source.title, source.uri);
  return element("p", { class: "source" }, title, details && " · ", element("span", { class: "details" }, details));
}

/**
 * @param {{ask: Ask, messages: Messages, insert: (fact: Fact) => Promise<unknown>, openFile?: (source: Source) => void}} parts
 */
export function factsView({ ask, messages, insert, openFile }) {
  const results = element("div");
  /** @type {FactsAtCursor} */
  let atCursor = { facts: [] };
  let shown = "";

  /** @param {Fact} fact */
  function card(fact) {
    const action = button("Insert", () => messages.attempt(() => insert(fact)), {
      "aria-label": `Insert with citation: ${fact.text}`,
    });
    const footer = element("div", { class: "row" }, sourceLine(fact.source, openFile), action);
    return element("li", { class: "card fact" }, element("p", {}, fact.text), footer);
  }

  /** @param {{name: string, ticker: string}} company */
  function offerCompany({ name, ticker }) {
    const add = button("Add its SEC figures", () =>
      addSources(ask, messages, [[name, async () => ({ company: ticker })]]),
    );
    return element("div", { class: "card" }, element("p", {}, `Your sources have nothing on ${name}.`), add);
  }

  /** @param {FactsAtCursor} found @param {string} whenNone */
  function show({ facts, missingCompany }, whenNone) {
    // Rebuilding the same cards would swallow a click on one of them.
    const content = JSON.stringify([facts, missingCompany, whenNone]);
    if (content === shown) return;
    shown = content;
    const list = facts.length ? element("ul", {}, ...facts.map(card)) : element("p", { class: "muted" }, whenNone);
    refill(results, missingCompany ? [offerCompany(missingCompany), list] : [list]);
  }

  const attributes = { type: "search", "aria-label": "Search your sources", placeholder: "Search your sources" };
  const { field, row } = fieldWithButton(attributes, "Search", () =>
    messages.attempt(async () => {
      const query = field.value;
      if (!query.trim()) return;
      const facts = await ask("truenib/facts", { query, limit: SEARCH_LIMIT });
      if (query === field.value) show({ facts }, "Nothing in your sources matches.");
    }),
  );

  /** Search results stay until the search is cleared, so that the writer can place the cursor for one. */
  function showAtCursor(found = atCursor) {
    atCursor = found;
    if (!field.value) show(found, "Facts about the sentence at your cursor appear here.");
  }

  field.addEventListener("input", () => showAtCursor());
  showAtCursor();
  return { element: section("Facts", true, row, results), showAtCursor };
}
