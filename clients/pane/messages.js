/** The line that says how the writer's last action went. */

/** @import { Attempt } from "./types.js" */
import { button, element } from "./dom.js";
import { reasonFor } from "./wording.js";

export function messageLine() {
  const line = element("div", { class: "message", role: "status" });
  let timer = 0;

  /** @param {string} text @param {"progress" | "done" | "failure"} kind */
  function say(text, kind) {
    const clear = () => line.replaceChildren();
    window.clearTimeout(timer);
    line.dataset.kind = kind;
    line.replaceChildren(element("span", {}, text), button("×", clear, { class: "quiet", "aria-label": "Dismiss" }));
    if (kind === "done") timer = window.setTimeout(clear, 6000);
  }

  /** @param {unknown} error */
  const fail = (error) => say(reasonFor(error), "failure");

  /** @type {Attempt} */
  async function attempt(action) {
    line.replaceChildren();
    try {
      const outcome = await action();
      if (typeof outcome === "string") say(outcome, "done");
    } catch (error) {
      fail(error);
    }
  }

  return { element: line, say, fail, attempt };
}

/** @typedef {ReturnType<typeof messageLine>} Messages */
