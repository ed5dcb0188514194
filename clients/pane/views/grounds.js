/** What a finding rests on: the checker's remark, a derived figure's working, and the sources. */

/** @import { Fact, Finding, Source } from "../types.js" */
import { element } from "../dom.js";
import { counted } from "../wording.js";
import { sourceLine } from "./source-line.js";

/** For editors that show nothing else, the message holds its facts and its working. Here they are set out below it.
 * @param {Finding} finding */
export function remarkOf({ message, facts, working }) {
  const parts = [
    ...facts.map((fact) => `${fact.source.title}: “${fact.text}”`),
    ...(working ? [`${working}.`, working] : []),
  ];
  const rest = parts.reduce((text, part) => text.split(part).join(""), message);
  return rest.trim().replace(/:$/, "");
}

/** The facts' sources, with all the cells of one sheet in one: "P&L!B9, C9, D9". @param {Fact[]} facts */
function placesOf(facts) {
  /** @type {Map<string, Source>} */
  const places = new Map();
  for (const { source } of facts) {
    const { uri, page, line, cell } = source;
    const sheet = cell?.slice(0, cell.lastIndexOf("!") + 1);
    const key = JSON.stringify([uri, page, sheet ?? line]);
    const known = places.get(key);
    if (!known) places.set(key, { ...source });
    else if (cell) known.cell += `, ${cell.slice(sheet?.length)}`;
  }
  return [...places.values()];
}

/** The working and the places, in a line or two. @param {Finding} finding @param {(source: Source) => void} [openFile] */
export function briefGrounds({ working, facts }, openFile) {
  return [
    working && element("p", { class: "working" }, working),
    ...placesOf(working ? facts : facts.slice(0, 1)).map((source) => sourceLine(source, openFile)),
  ];
}

/** With the sources' words, but for those of its options. @param {Finding} finding @param {(source: Source) => void} [openFile] */
export function grounds(finding, openFile) {
  const { facts, working, options = [] } = finding;
  const remark = remarkOf(finding);
  const quotations = facts
    .filter((fact) => !options.some((option) => option.fact.text === fact.text))
    .map((fact) => [
      !remark.includes(fact.text) && element("p", {}, `“${fact.text}”`),
      sourceLine(fact.source, openFile),
    ]);
  const opening = remark && element("p", {}, remark);
  if (!working) return [opening, ...quotations.flat()];
  // There may be a dozen inputs, so their words fold away.
  const inputs = element("ul", { class: "cells" }, ...quotations.map((parts) => element("li", {}, ...parts)));
  const folded = element(
    "details",
    { class: "inputs" },
    element("summary", {}, counted(quotations.length, "input")),
    inputs,
  );
  return [opening, ...briefGrounds(finding, openFile), quotations.length > 0 && folded];
}
