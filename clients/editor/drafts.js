/** Drafts, kept in this browser. */

const PREFIX = "truenib.draft.";
const TITLE_LENGTH = 60;

export const SAMPLE = "sample";

/** @param {string} id */
export const keyOf = (id) => PREFIX + id;

/** @param {string} id */
export const readDraft = (id) => localStorage.getItem(keyOf(id));

/** @param {string} id */
export const deleteDraft = (id) => localStorage.removeItem(keyOf(id));

/** Ids sort by age. */
export const newId = () => Date.now().toString(36);

/** @param {string} id @param {string} text */
export function saveDraft(id, text) {
  try {
    if (text) localStorage.setItem(keyOf(id), text);
    else deleteDraft(id);
  } catch {
    throw new Error("This browser has no room to keep the draft. Download it, then delete some older drafts.");
  }
}

/** The writer's own drafts, newest first. */
export function ownDrafts() {
  const ids = Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : []));
  return ids
    .filter((id) => id !== SAMPLE)
    .sort()
    .reverse();
}

/** @param {string} text */
export function titleOf(text) {
  return /[^\s#].*/.exec(text)?.[0].slice(0, TITLE_LENGTH).trim() ?? "Untitled draft";
}
