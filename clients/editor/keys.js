/** The keys that act on ghost text. With none on show, each keeps its usual meaning, so Tab still leaves the draft. */

/** @import { Suggestions } from "../pane/suggestions.js" */
/** @import { Attempt } from "../pane/types.js" */

/** @param {KeyboardEvent} event @param {Suggestions} suggestions @returns {(() => unknown) | undefined} */
function actionFor({ key, code, ctrlKey, altKey, metaKey, shiftKey, isComposing }, suggestions) {
  if (isComposing || shiftKey) return undefined;
  if (ctrlKey && code === "Space") return () => suggestions.invoke();
  if (!suggestions.items.length) return undefined;
  if (key === "Tab" && !ctrlKey && !altKey && !metaKey) return () => suggestions.accept();
  if (key === "ArrowRight" && (ctrlKey || metaKey)) return () => suggestions.accept(undefined, true);
  if (key === "Escape") return () => suggestions.dismiss();
  // Ctrl with Alt is AltGr, which types letters on many keyboards.
  if (altKey && !ctrlKey && code === "BracketRight") return () => suggestions.rotate(1);
  if (altKey && !ctrlKey && code === "BracketLeft") return () => suggestions.rotate(-1);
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
