/** One figure: how it stands and why, its sources or the cells that it may be, and what can be done about it. */

/** @import { FigureAction, Finding, Option, Source } from "../types.js" */
import { button, element } from "../dom.js";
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
  const { text, verdict, message, reason, facts, fix, options = [], confirmed, dismissed } = figure;
  /** @param {string} label @param {FigureAction} action */
  const offer = (label, action, name = `${label} ${text}`, style = "") =>
    button(label, () => act(action), { class: style, "aria-label": name });

  /** @param {Option} option */
  function possibleCell({ id, text: value, fact }) {
    const name = `Confirm ${value}: ${fact.text}`;
    const confirm = button("Confirm", () => act("confirm", id), { "aria-label": name });
    const heading = element("div", { class: "heading" }, element("strong", {}, value), confirm);
    return element("li", {}, heading, element("p", {}, fact.text), sourceLine(fact.source, openFile));
  }

  const jump = offer(text, "reveal", `Go to ${text}`, "link jump");
  if (dismissed) {
    const undo = offer("Undo", "undo", `Undo dismissing ${text}`);
    return element("li", { class: "card figure" }, element("div", { class: "heading" }, jump, undo));
  }
  const tag = reason ? REASONS[reason] : confirmed && "Confirmed";
  // For editors that show nothing else, the message may quote its facts. Here they are set out below it.
  const remark = facts.reduce((rest, fact) => rest.replace(`${fact.source.title}: “${fact.text}”`, ""), message).trim();
  const evidence = facts
    .filter((fact) => !options.some((option) => option.fact.text === fact.text))
    .flatMap((fact) => [
      !remark.includes(fact.text) && element("p", {}, `“${fact.text}”`),
      sourceLine(fact.source, openFile),
    ]);
  return element(
    "li",
    { class: "card figure" },
    element("div", { class: "heading" }, jump, tag && element("span", { class: "tag" }, tag)),
    remark && element("p", {}, remark),
    ...evidence,
    options.length > 0 &&
      element("ul", { class: "cells", "aria-label": `Possible sources of ${text}` }, ...options.map(possibleCell)),
    element(
      "div",
      { class: "row" },
      fix && offer(`Use ${fix}`, "fix", `Use ${fix}`, "primary"),
      verdict === "supported" && facts.length > 0 && offer("Cite", "cite"),
      confirmed && offer("Undo", "undo", `Undo confirming ${text}`),
      verdict === "unsupported"
        ? offer("My own figure", "dismiss", `My own figure: ${text}`)
        : offer("Dismiss", "dismiss"),
    ),
  );
}
