/** Starts the browser editor. */

import { readPairingCode, socketUrl } from "../pane/pairing.js";
import { openPane } from "../pane/pane.js";
import { Server } from "../pane/server.js";
import { recall, remember } from "../pane/storage.js";
import { useTheme } from "../pane/theme.js";
import { keyOf, newId, readDraft, SAMPLE, saveDraft } from "./drafts.js";
import { bindKeys } from "./keys.js";
import { TextAreaHost } from "./text-area-host.js";
import { toolbar } from "./toolbar.js";

const SAVE_PAUSE_MS = 400;

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {string} id @param {HTMLTextAreaElement} area @param {(error: unknown) => void} failed @returns how to stop */
function keepSaved(id, area, failed) {
  const listening = new AbortController();
  const { signal } = listening;
  let unsaved = false;
  let timer = 0;
  function save() {
    try {
      if (unsaved && !signal.aborted) saveDraft(id, area.value);
      unsaved = false;
    } catch (error) {
      failed(error);
    }
  }
  area.addEventListener("input", (event) => {
    if (!event.isTrusted) return; // another tab's text, which is saved already
    unsaved = true;
    window.clearTimeout(timer);
    timer = window.setTimeout(save, SAVE_PAUSE_MS);
  });
  document.addEventListener("visibilitychange", save);
  window.addEventListener(
    "beforeunload",
    (event) => {
      save();
      if (unsaved) event.preventDefault();
    },
    { signal },
  );
  // Follow the same draft in another tab, or the next key here would save over it.
  window.addEventListener("storage", ({ key, newValue }) => {
    if (key !== keyOf(id) || newValue === null || unsaved) return;
    area.value = newValue;
    area.dispatchEvent(new Event("input"));
  });
  return () => listening.abort();
}

useTheme();
const query = new URLSearchParams(location.search);
const id = query.has("new") ? newId() : (query.get("draft") ?? recall("last-draft") ?? SAMPLE);
remember("last-draft", id);

/** The token comes in the fragment, which is never sent to a server, and leaves the address bar at once. */
function takeLink() {
  const pairing = location.hash.startsWith("#token=") ? readPairingCode(location.hash.slice("#token=".length)) : null;
  history.replaceState(null, "", `/?draft=${encodeURIComponent(id)}`);
  return pairing;
}

const linked = takeLink();
if (linked) remember("pairing", linked);
const server = new Server({ url: socketUrl(location.origin), sample: id === SAMPLE });
window.addEventListener("hashchange", () => {
  const pairing = takeLink();
  if (pairing) server.pair(pairing);
});

const area = /** @type {HTMLTextAreaElement} */ (find("#draft"));
area.value = readDraft(id) ?? (id === SAMPLE ? (await (await fetch("/editor/sample/draft.md")).text()).trimEnd() : "");
find("#sample-note").hidden = id !== SAMPLE;

const { suggestions, messages } = openPane(find("#pane"), server, new TextAreaHost(area, find("#mirror")));
bindKeys(area, suggestions, messages.attempt);
const stopSaving = keepSaved(id, area, messages.fail);
find("header").append(...toolbar({ id, area, server, messages, stopSaving }));
area.focus();
