/** What a writer can do with a figure of the draft. */

/** @import { Draft } from "./draft.js" */
/** @import { Editing } from "./editing.js" */
/** @import { Ask, FigureAction, Finding } from "./types.js" */

const MARKS = { confirm: "truenib/confirmFigure", dismiss: "truenib/dismissFigure", undo: "truenib/undoMark" };

/**
 * @param {Ask} ask @param {{draft: Draft, editing: Editing}} desk
 * @param {FigureAction} action @param {Finding} figure where it stands now @param {string} [option] to confirm, or to choose for a blank
 */
export async function actOnFigure(ask, { draft, editing }, action, figure, option) {
  const { fix, facts, cite = facts[0] } = figure;
  if (action === "reveal") await editing.reveal(figure);
  else if (action === "fix") await (fix && editing.replace(figure, fix));
  else if (action === "cite") await (cite && editing.cite(figure, cite));
  else if (action === "choose") {
    const [seen, chosen] = [draft.now, figure.options?.find(({ id }) => id === option)];
    // Tied first: once it is a figure, it may not offer that cell.
    await ask(MARKS.confirm, { ...draft.within(figure), option });
    await (chosen && editing.replace(draft.follow(seen, figure), chosen.text));
  } else await ask(MARKS[action], { ...draft.within(figure), option });
}
