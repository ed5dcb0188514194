/** The inside of the side view: the pane's own sections, with the extension in place of a WebSocket. */

/** @import { Progress, Source, Toolbox } from "../../pane/types.js" */
import { element } from "../../pane/dom.js";
import { messageLine } from "../../pane/messages.js";
import { figuresView } from "../../pane/views/figures.js";
import { libraryViews } from "../../pane/views/library.js";
import { reviseView } from "../../pane/views/revise.js";
import { writeView } from "../../pane/views/write.js";

/** @typedef {{result?: unknown, error?: string, progress?: Progress}} Reply */

const extension = acquireVsCodeApi();
/** @type {Map<number, (reply: Reply) => void>} */
const waiting = new Map();
let lastId = 0;

/** @param {string} method @param {object} params @param {(progress: Progress) => void} [progressed] @returns {Promise<any>} */
function call(method, params, progressed) {
  const id = ++lastId;
  extension.postMessage({ id, method, params });
  return new Promise((resolve, reject) => {
    waiting.set(id, ({ result, error, progress }) => {
      if (progress) return progressed?.(progress);
      waiting.delete(id);
      if (error) reject(new Error(error));
      else resolve(result);
    });
  });
}

/** @param {"write" | "revise"} name @returns {Toolbox} */
const toolbox = (name) => ({
  run: (job, progressed) => call("run", { name, job }, progressed),
  stop: () => call("stop", { name }),
  take: (index) => call("take", { name, index }),
});

const messages = messageLine();
const trouble = element("p", { class: "connection", role: "status" });
/** @param {Source} source */
const openFile = (source) => messages.attempt(() => call("open", source));
const figures = figuresView({
  act: (action, figure, option) => call("figure", { action, figure, option }),
  updating: {
    propose: () => call("updating", { step: "propose" }),
    apply: (ids) => call("updating", { step: "apply", ids }),
    fillBlanks: () => call("updating", { step: "fillBlanks" }),
    reveal: (id) => call("updating", { step: "reveal", id }),
  },
  attempt: messages.attempt,
  openFile,
});
const library = libraryViews({
  ask: (method, params) => call(method, params),
  messages,
  insert: (fact) => call("insert", fact),
  openFile,
});
const tools = [writeView(toolbox("write")), reviseView(toolbox("revise")).element];
const sections = [...tools, figures.element, library.facts, ...library.rest];
document.body.append(element("main", {}, trouble, ...sections, messages.element));

window.addEventListener("message", ({ data: { id, event, params, ...reply } }) => {
  waiting.get(id)?.(reply);
  if (event === "facts") library.showAtCursor(params);
  if (event === "figures") figures.show(params.all, params.checked);
  if (event === "update") figures.preview.open();
  if (event === "failure") messages.fail(params);
  if (event === "state") {
    trouble.hidden = params.name === "ready";
    trouble.textContent = params.reason ?? "Loading the models…";
    if (params.access) library.refresh(params.access);
  }
});
extension.postMessage({ method: "hello" });
