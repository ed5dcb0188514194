/** The draft's figures by how they stand. Contradicted ones and blanks are in plain sight; the rest fold away. */

/** @import { Attempt, FigureAction, Finding, Source, Updating } from "../types.js" */
import { element, refill, section } from "../dom.js";
import { figureCard } from "./figure-card.js";
import { updateView } from "./update.js";
import { updateBar } from "./update-bar.js";

const TITLES = {
  contradicted: "Contradicted",
  blank: "Blank",
  unsupported: "Open",
  supported: "Tied",
  dismissed: "Dismissed",
};
const COUNTED = ["supported", "contradicted", "unsupported", "blank"];

/**
 * @param {{
 *   act: (action: FigureAction, figure: Finding, option?: string) => Promise<unknown>,
 *   updating: Updating,
 *   attempt: Attempt,
 *   openFile?: (source: Source) => void,
 * }} parts
 */
export function figuresView({ act, updating, attempt, openFile }) {
  /** @type {Finding[]} */
  let figures = [];

  /** @param {[string, string]} entry */
  function group([status, title]) {
    const members = () => figures.filter((figure) => (figure.dismissed ? "dismissed" : figure.verdict) === status);
    const count = element("li", { class: status });
    const list = element("ul");
    const details = element("details", { class: `verdict ${status}` }, element("summary", {}, title), list);
    details.open = status === "contradicted" || status === "blank";
    details.addEventListener("toggle", showCards);
    /** @type {Finding[] | undefined} */
    let counted;
    let shown = "";

    /** A figure's place moves as the writer types. @param {Finding} figure @param {number} index */
    function card(figure, index) {
      /** @param {FigureAction} action @param {string} [option] */
      const run = async (action, option, current = members()[index]) => current && act(action, current, option);
      return figureCard(figure, (action, option) => attempt(() => run(action, option)), openFile);
    }

    function show() {
      const now = members();
      // A key only moves the figures, and they keep their facts.
      const moved =
        now.length === counted?.length && now.every(({ facts }, index) => facts === counted?.[index]?.facts);
      if (moved) return;
      counted = now;
      details.hidden = now.length === 0;
      count.replaceChildren(element("strong", {}, now.length.toLocaleString("en")), ` ${title.toLowerCase()}`);
      count.classList.toggle("none", now.length === 0);
      showCards();
    }

    /** A long draft has thousands, so they are made only when they can be seen. */
    function showCards() {
      const now = details.open ? members() : [];
      const content = JSON.stringify(now.map(({ start, end, ...rest }) => rest));
      if (content === shown) return;
      shown = content;
      refill(list, now.map(card));
    }

    /** @param {number} cursor */
    function point(cursor) {
      const index = members().findIndex(({ start, end }) => start < cursor && cursor < end);
      if (index === -1) return;
      if (!details.open) {
        details.open = true;
        showCards();
      }
      list.children[index]?.scrollIntoView({ block: "nearest" });
    }

    return { status, count, details, show, point };
  }

  const groups = Object.entries(TITLES).map(group);
  const counts = COUNTED.flatMap((status) => groups.find((each) => each.status === status)?.count ?? []);
  const tally = element("ul", { class: "tally", "aria-label": "How the figures stand" });
  const none = element("p", { class: "muted" });
  const bar = updateBar({ update: () => preview.open(), fillBlanks: () => attempt(() => updating.fillBlanks()) });
  const lists = element("div", { class: "lists" }, bar.element, ...groups.map((each) => each.details));
  const preview = updateView({ updating, attempt, openFile, inPlaceOf: lists });

  /** @param {Finding[]} all in the draft's order @param {boolean} checked the draft has been */
  function show(all, checked) {
    figures = all;
    tally.hidden = all.length === 0;
    none.hidden = all.length > 0;
    none.textContent = checked ? "No figures to check yet." : "Figures are checked against your sources.";
    for (const each of groups) each.show();
    bar.show(all);
    // Most drafts have no blanks, and the pane is narrow.
    const shown = counts.filter((count) => !count.matches(".blank.none"));
    if (shown.length !== tally.children.length) tally.replaceChildren(...shown);
  }

  /** Shows the card of the figure that the writer has clicked into. @param {number} cursor */
  function point(cursor) {
    for (const each of groups) each.point(cursor);
  }

  show([], false);
  return { element: section("Figures", true, none, tally, lists, preview.element), show, point, preview };
}
