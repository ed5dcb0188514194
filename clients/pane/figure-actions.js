/** What a writer can do with a figure of the draft. */

/** @import { Draft } from "./draft.js" */
/** @import { Editing } from "./editing.js" */
/** @import { Ask, FigureAction, Finding } from "./types.js" */

const MARKS = { confirm: "truenib/confirmFigure", dismiss: "truenib/dismissFigure", undo: "truenib/undoMark" };

/**
 * @param {Ask} ask @param {{draft: Draft, editing: Editing}} desk
 * @param {FigureAction} action @param {Finding} figure where it stands now @param {string} [option] to confirm
 */
export async function actOnFigure(ask, { draft, editing }, action, figure, option) {
  const { fix, facts } = figure;
  if (action === "reveal") await editing.reveal(figure);
  else if (action === "fix") await (fix && editing.replace(figure, fix));
  else if (action === "cite") await (facts[0] && editing.cite(figure, facts[0]));
  else await ask(MARKS[action], { ...draft.within(figure), option });
}
