/** The preview of "Update figures": each change with its tick, and apart from them all that the writer must still settle. */

/** @import { Attempt, Source, Update, UpdateRow, Updating } from "../types.js" */
import { button, element, refill } from "../dom.js";
import { counted, reasonFor } from "../wording.js";
import { briefGrounds, remarkOf } from "./grounds.js";

/** @type {Record<keyof Update, {title: string, style: string, advice?: string}>} */
const PARTS = {
  figures: { title: "New figures", style: "supported" },
  words: { title: "Words that have become false", style: "contradicted" },
  unsettled: {
    title: "Still to check",
    style: "unsupported",
    advice:
      "No source proves a value for these, so they stay as they are. In a copy of an earlier report, they are still its figures.",
  },
};

/** @param {UpdateRow} row */
const wordsOf = ({ text, fix }) => `${text}\n${fix}`;

/**
 * @param {{updating: Updating, attempt: Attempt, openFile?: (source: Source) => void, inPlaceOf: HTMLElement}} parts
 */
export function updateView({ updating, attempt, openFile, inPlaceOf }) {
  const status = element("p", { role: "status", tabindex: "-1" });
  const apply = button("", applyTicked, { class: "primary" });
  const all = button("", () => tickAll(ticked().length < ticks.size));
  const head = element(
    "div",
    { class: "head" },
    status,
    element("div", { class: "row" }, apply, all, button("Close", close)),
  );
  const body = element("div");
  const view = element("section", { class: "update", "aria-label": "Update figures", hidden: "" }, head, body);
  /** @type {Map<HTMLInputElement, UpdateRow>} */
  const ticks = new Map();
  /** What the writer has unticked stays so when the rest has been applied. @type {Set<string>} */
  let declined = new Set();
  /** Counts requests, so that an answer to an earlier one is dropped. */
  let turn = 0;

  const ticked = () => [...ticks].flatMap(([box, row]) => (box.checked ? row : []));

  function showButtons() {
    const count = ticked().length;
    apply.hidden = ticks.size === 0;
    apply.textContent = `Apply ${counted(count, "change")}`;
    apply.setAttribute("aria-disabled", String(count === 0));
    all.hidden = ticks.size < 2;
    all.textContent = count < ticks.size ? "All" : "None";
    all.setAttribute("aria-label", `Tick ${all.textContent.toLowerCase()}`);
  }

  /** @param {boolean} checked */
  function tickAll(checked) {
    for (const box of ticks.keys()) box.checked = checked;
    showButtons();
  }

  /** @param {UpdateRow} row */
  function card(row) {
    const { id, text, fix, before, after, kind } = row;
    if (!fix) {
      const sentence = element("p", {}, before, element("mark", {}, text), after);
      const jump = button("Go to it", () => attempt(() => updating.reveal(id)), {
        class: "link",
        "aria-label": `Go to it: ${text}`,
      });
      const remark = element("p", { class: "muted" }, remarkOf(row));
      const evidence = row.verdict === "contradicted" ? briefGrounds(row, openFile) : [];
      return element("li", { class: "card figure" }, sentence, remark, ...evidence, jump);
    }
    const box = element("input", {
      type: "checkbox",
      "aria-label": `Change ${text} to ${fix} in “${before}${text}${after}”`,
    });
    box.checked = !declined.has(wordsOf(row));
    box.addEventListener("change", showButtons);
    ticks.set(box, row);
    const sentence = element("span", {}, before, element("del", {}, text), " → ", element("ins", {}, fix), after);
    const remark = kind === "wording" && element("p", { class: "muted" }, remarkOf(row));
    return element(
      "li",
      { class: "card figure" },
      element("label", {}, box, sentence),
      remark,
      ...briefGrounds(row, openFile),
    );
  }

  /** @param {Update} update @param {string} outcome of applying the last one */
  function show(update, outcome) {
    ticks.clear();
    const parts = Object.entries(PARTS).flatMap(([name, { title, style, advice }]) => {
      const rows = update[/** @type {keyof Update} */ (name)];
      if (!rows.length) return [];
      const heading = element("h3", {}, `${title} (${rows.length.toLocaleString("en")})`);
      const list = element("ul", { "aria-label": title }, ...rows.map(card));
      return element("div", { class: style }, heading, advice && element("p", { class: "muted" }, advice), list);
    });
    refill(body, parts);
    const left = update.unsettled.length + update.words.filter(({ fix }) => !fix).length;
    const proposed = ticks.size ? `${counted(ticks.size, "change")} proposed.` : outcome ? "" : "Nothing to change.";
    const rest = left ? `${left.toLocaleString("en")} ${left === 1 ? "needs" : "need"} your eye.` : "";
    status.textContent = [outcome, proposed, rest].filter(Boolean).join(" ");
    showButtons();
  }

  /** @param {string} doing @param {() => Promise<string>} first gives its outcome */
  async function run(doing, first) {
    const mine = ++turn;
    status.textContent = doing;
    status.focus({ preventScroll: true });
    ticks.clear();
    body.replaceChildren();
    showButtons();
    let outcome = "";
    try {
      outcome = await first();
      const update = await updating.propose();
      if (mine !== turn) return;
      show(update, outcome);
      view.scrollIntoView({ block: "start" });
    } catch (error) {
      if (mine === turn) status.textContent = `${outcome} ${reasonFor(error)}`.trim();
    }
  }

  function applyTicked() {
    const ids = ticked().map(({ id }) => id);
    if (!ids.length) return;
    declined = new Set([...ticks].flatMap(([box, row]) => (box.checked ? [] : wordsOf(row))));
    run("Applying…", () => updating.apply(ids));
  }

  function open() {
    [view.hidden, inPlaceOf.hidden] = [false, true];
    view.closest("details")?.setAttribute("open", "");
    declined = new Set();
    run("Checking every figure…", async () => "");
  }

  function close() {
    turn += 1;
    view.closest("details")?.querySelector("summary")?.focus();
    [view.hidden, inPlaceOf.hidden] = [true, false];
    body.replaceChildren();
  }

  return { element: view, open };
}
