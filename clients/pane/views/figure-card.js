/** One figure or blank: how it stands and why, its sources or the cells that it may be, and what can be done about it. */

/** @import { FigureAction, Finding, Option, Source } from "../types.js" */
import { button, element } from "../dom.js";
import { grounds } from "./grounds.js";
import { sourceLine } from "./source-line.js";

const REASONS = {
  missing: "No source",
  ambiguous: "Source unclear",
  disputed: "Sources disagree",
  unread: "Could not be read",
};

/**
 * @param {Finding} figure
 * @param {(action: FigureAction, option?: string) => void} act
 * @param {(source: Source) => void} [openFile]
 */
export function figureCard(figure, act, openFile) {
  const { text, verdict, reason, facts, fix, options = [], confirmed, dismissed, changed } = figure;
  const isBlank = verdict === "blank";
  /** @param {string} label @param {FigureAction} action */
  const offer = (label, action, name = `${label} ${text}`, style = "") =>
    button(label, () => act(action), { class: style, "aria-label": name });

  /** @param {Option} option */
  function possibleCell({ id, text: value, fact }) {
    const label = isBlank ? "Fill in" : "Confirm";
    const name = `${label} ${value}: ${fact.text}`;
    const confirm = button(label, () => act(isBlank ? "choose" : "confirm", id), { "aria-label": name });
    const heading = element("div", { class: "heading" }, element("strong", {}, value), confirm);
    return element("li", {}, heading, element("p", {}, fact.text), sourceLine(fact.source, openFile));
  }

  const jump = offer(text, "reveal", `Go to ${text}`, "link jump");
  if (dismissed) {
    const undo = offer("Undo", "undo", `Undo dismissing ${text}`);
    return element("li", { class: "card figure" }, element("div", { class: "heading" }, jump, undo));
  }
  const standing = reason ? REASONS[reason] : confirmed && "Confirmed";
  const tag = changed ? "Source changed" : isBlank && fix ? "Proven" : standing;
  const use = isBlank ? `Fill in ${fix}` : figure.kind === "wording" ? `Use “${fix}”` : `Use ${fix}`;
  const own = isBlank ? "Not a blank" : verdict === "unsupported" && "My own figure";
  return element(
    "li",
    { class: "card figure" },
    element("div", { class: "heading" }, jump, tag && element("span", { class: "tag" }, tag)),
    ...grounds(figure, openFile),
    options.length > 0 &&
      element("ul", { class: "cells", "aria-label": `Possible sources of ${text}` }, ...options.map(possibleCell)),
    element(
      "div",
      { class: "row" },
      fix && offer(use, "fix", use, "primary"),
      verdict === "supported" && facts.length > 0 && offer("Cite", "cite"),
      confirmed && offer("Undo", "undo", `Undo confirming ${text}`),
      own ? offer(own, "dismiss", `${own}: ${text}`) : offer("Dismiss", "dismiss"),
    ),
  );
}
