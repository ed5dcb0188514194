/** The side pane that the browser editor, Word and Google Docs share. */

/** @import { Server } from "./server.js" */
/** @import { Host } from "./types.js" */
import { element } from "./dom.js";
import { Draft } from "./draft.js";
import { Editing } from "./editing.js";
import { Figures } from "./figures.js";
import { messageLine } from "./messages.js";
import { Suggestions } from "./suggestions.js";
import { connectionView } from "./views/connection.js";
import { factsView } from "./views/facts.js";
import { figuresView } from "./views/figures.js";
import { settingsView } from "./views/settings.js";
import { sourcesView } from "./views/sources.js";
import { suggestionView } from "./views/suggestion.js";

/** Facts wait for a gap between keys, so that they never hold up ghost text. */
const CURSOR_PAUSE_MS = 250;

/** @param {Server} server @param {Draft} draft */
function reportCursor(server, draft) {
  let timer = 0;
  function report() {
    const { cursor } = draft.now;
    if (cursor !== null && server.state === "ready") server.tell("truenib/cursor", draft.at(cursor));
  }
  server.on("state", report);
  draft.onChange(() => {
    window.clearTimeout(timer);
    timer = window.setTimeout(report, CURSOR_PAUSE_MS);
  });
}

/** Fills `root` with the pane and connects it. @param {HTMLElement} root @param {Server} server @param {Host} host */
export function openPane(root, server, host) {
  const inPlace = host.languageId === "markdown";
  const messages = messageLine();
  const { attempt } = messages;
  const draft = new Draft(server, host.languageId);
  const editing = new Editing(server.ask, draft, host);
  const suggestions = new Suggestions(server, draft, editing, inPlace, messages.fail);
  const figures = new Figures(server, draft, messages.fail);
  const facts = factsView({ ask: server.ask, messages, insert: (fact) => editing.insertFact(fact) });
  const sources = sourcesView(server.ask, messages, server.sample);

  const sections = element(
    "div",
    {},
    suggestionView({ server, draft, suggestions, host, attempt }),
    figuresView({ draft, figures, editing, attempt }),
    facts.element,
    sources.element,
    settingsView(server, inPlace, attempt),
  );
  root.replaceChildren(connectionView(server, attempt), sections, messages.element);

  function followState() {
    sections.hidden = server.state === "unpaired" || server.state === "wrong-token";
    if (server.state === "ready") sources.refresh();
  }
  followState();
  server.on("state", followState);
  server.on("truenib/sourcesChanged", sources.refresh);
  server.on("truenib/factsAtCursor", facts.showAtCursor);
  reportCursor(server, draft);
  figures.addEventListener("change", () => host.mark(figures.all));
  if (inPlace) suggestions.addEventListener("change", () => host.showGhost(suggestions.items[0]?.insertText ?? ""));

  host.watch((now) => draft.update(now), messages.fail);
  server.connect();
  return { suggestions, messages };
}
