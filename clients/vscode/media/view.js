/** The inside of the Facts view: the pane's facts and sources, with the extension in place of a WebSocket. */

/** @import { Ask } from "../../pane/types.js" */
import { element } from "../../pane/dom.js";
import { messageLine } from "../../pane/messages.js";
import { factsView } from "../../pane/views/facts.js";
import { sourcesView } from "../../pane/views/sources.js";

const extension = acquireVsCodeApi();
/** @type {Map<number, (reply: {result?: unknown, error?: string}) => void>} */
const waiting = new Map();
let lastId = 0;

/** @type {Ask} */
const ask = (method, params) =>
  new Promise((resolve, reject) => {
    waiting.set(++lastId, ({ result, error }) => (error ? reject(new Error(error)) : resolve(result)));
    extension.postMessage({ id: lastId, method, params });
  });

const messages = messageLine();
const trouble = element("p", { class: "connection", role: "status" });
const sources = sourcesView(ask, messages);
const facts = factsView({
  ask,
  messages,
  insert: (fact) => ask("insert", fact),
  openFile: (source) => messages.attempt(() => ask("open", source)),
});
document.body.append(element("main", {}, trouble, facts.element, sources.element, messages.element));

window.addEventListener("message", ({ data: { id, event, params, ...reply } }) => {
  waiting.get(id)?.(reply);
  waiting.delete(id);
  if (event === "facts") facts.showAtCursor(params);
  if (event === "sources" || params?.name === "ready") sources.refresh();
  if (event === "state") {
    trouble.hidden = params.name === "ready";
    trouble.textContent = params.reason ?? "Loading the models…";
  }
});
extension.postMessage({ method: "hello" });
