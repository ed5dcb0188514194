/** The keys that act on ghost text. With none on show, each keeps its usual meaning, so Tab still leaves the draft. */

/** @import { Suggestions } from "../pane/suggestions.js" */
/** @import { Attempt } from "../pane/types.js" */

/** @param {KeyboardEvent} event @param {Suggestions} suggestions @returns {(() => unknown) | undefined} */
function actionFor({ key, code, ctrlKey, altKey, metaKey, shiftKey, isComposing }, suggestions) {
  if (isComposing || shiftKey) return undefined;
  // macOS keeps Ctrl with Space or an arrow for itself, so Alt serves as well.
  if ((ctrlKey && code === "Space") || (altKey && key === "ArrowDown")) return () => suggestions.more();
  if (!suggestions.items.length) return undefined;
  if (key === "Tab" && !ctrlKey && !altKey && !metaKey) return () => suggestions.accept();
  if (key === "ArrowRight" && (ctrlKey || altKey)) return () => suggestions.accept(undefined, true);
  if (key === "Escape") return () => suggestions.dismiss();
  return undefined;
}

/** @param {HTMLTextAreaElement} area @param {Suggestions} suggestions @param {Attempt} attempt */
export function bindKeys(area, suggestions, attempt) {
  area.addEventListener("keydown", (event) => {
    const action = actionFor(event, suggestions);
    if (!action) return;
    event.preventDefault();
    attempt(async () => action());
  });
}
