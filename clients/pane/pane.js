/** The side pane that the browser editor, Word and Google Docs share. */

/** @import { Server } from "./server.js" */
/** @import { Host } from "./types.js" */
import { element } from "./dom.js";
import { Draft } from "./draft.js";
import { Editing } from "./editing.js";
import { actOnFigure } from "./figure-actions.js";
import { Findings, findFigures, findOddWords } from "./findings.js";
import { messageLine } from "./messages.js";
import { Suggestions } from "./suggestions.js";
import { keepInStep } from "./sync.js";
import { Tools } from "./tools.js";
import { Updater } from "./updater.js";
import { connectionView } from "./views/connection.js";
import { figuresView } from "./views/figures.js";
import { libraryViews } from "./views/library.js";
import { oddWordsView } from "./views/odd-words.js";
import { reviseView } from "./views/revise.js";
import { settingsView } from "./views/settings.js";
import { suggestionView } from "./views/suggestion.js";
import { writeView } from "./views/write.js";

/** Fills `root` with the pane and connects it. @param {HTMLElement} root @param {Server} server @param {Host} host */
export function openPane(root, server, host) {
  const { ask } = server;
  const inPlace = host.languageId === "markdown";
  const messages = messageLine();
  const { attempt } = messages;
  const draft = new Draft("untitled:draft");
  keepInStep(server, draft, host.languageId);
  const editing = new Editing(ask, draft, host);
  const suggestions = new Suggestions(server, draft, editing, inPlace, messages.fail);
  const figures = new Findings(server, draft, findFigures, messages.fail);
  const oddWords = new Findings(server, draft, findOddWords, messages.fail);
  const toolbox = () => new Tools(ask, () => ({ draft, editing }));
  const library = libraryViews({ ask, messages, insert: (fact) => editing.insertFact(fact) });
  const revise = reviseView(toolbox());

  const figureList = figuresView({
    act: (...what) => actOnFigure(ask, { draft, editing }, ...what),
    updating: new Updater(ask, () => ({ draft, editing })),
    attempt,
  });
  figures.addEventListener("change", () => figureList.show(figures.all, figures.checked));
  draft.onChange((edit) => edit || figureList.point(draft.now.cursor ?? 0));

  revise.element.append(oddWordsView({ oddWords, editing, attempt, betterWord: revise.betterWord }));
  const sections = element(
    "div",
    {},
    suggestionView({ server, draft, suggestions, host, attempt }),
    writeView(toolbox()),
    revise.element,
    figureList.element,
    library.facts,
    ...library.rest,
    settingsView(server, inPlace, attempt),
  );
  root.replaceChildren(connectionView(server, attempt), sections, messages.element);

  function followState() {
    sections.hidden = server.needsPairing;
    if (server.state === "ready") library.refresh(server.access);
  }
  followState();
  server.on("state", followState);
  server.on("truenib/sourcesChanged", () => library.refresh(server.access));
  server.on("truenib/factsAtCursor", library.showAtCursor);
  server.on("truenib/marksChanged", () => figures.refresh());
  const standing = () => [...figures.all.filter((figure) => !figure.dismissed), ...oddWords.all];
  const mark = () => host.mark(standing().sort((one, other) => one.start - other.start));
  for (const findings of [figures, oddWords]) findings.addEventListener("change", mark);
  if (inPlace) suggestions.addEventListener("change", () => host.showGhost(suggestions.items[0]?.insertText ?? ""));

  host.watch((now) => draft.update(now), messages.fail);
  server.connect();
  return { suggestions, messages };
}
