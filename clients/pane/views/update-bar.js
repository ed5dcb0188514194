/** The buttons that act on all of a draft's figures, and the notice that their sources have changed. */

/** @import { Finding } from "../types.js" */
import { button, element } from "../dom.js";
import { counted } from "../wording.js";

/** @param {{update: () => unknown, fillBlanks: () => unknown}} actions */
export function updateBar({ update, fillBlanks }) {
  const notice = element("p", { role: "status" });
  const updater = button("Update figures", update);
  const filler = button("", fillBlanks);
  const bar = element("div", { class: "update-bar" }, notice, element("div", { class: "row" }, updater, filler));

  /** @param {Finding[]} all */
  function show(all) {
    const standing = all.filter(({ dismissed }) => !dismissed);
    const changed = standing.filter((figure) => figure.changed).length;
    const proven = standing.filter(({ verdict, fix }) => verdict === "blank" && fix).length;
    const news = `${counted(changed, "figure")} ${changed === 1 ? "has changed in its source" : "have changed in their sources"}.`;
    // A screen reader reads the notice out whenever it is set.
    if (notice.textContent !== (changed ? news : "")) notice.textContent = changed ? news : "";
    bar.hidden = standing.every(({ verdict }) => verdict === "supported");
    bar.classList.toggle("notice", changed > 0);
    updater.classList.toggle("primary", changed > 0);
    filler.hidden = proven === 0;
    filler.textContent = `Fill ${counted(proven, "blank")}`;
  }

  return { element: bar, show };
}
