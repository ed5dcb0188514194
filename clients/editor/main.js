/** Starts the browser editor. */

import { readPairingCode, socketUrl } from "../pane/pairing.js";
import { openPane } from "../pane/pane.js";
import { Server } from "../pane/server.js";
import { recall, remember } from "../pane/storage.js";
import { useTheme } from "../pane/theme.js";
import { newId, readDraft, SAMPLE } from "./drafts.js";
import { bindKeys } from "./keys.js";
import { followPointing } from "./pointing.js";
import { keepSaved } from "./saving.js";
import { Sheet } from "./sheet.js";
import { SheetHost } from "./sheet-host.js";
import { toolbar } from "./toolbar.js";

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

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

const sheet = new Sheet(/** @type {HTMLTextAreaElement} */ (find("#draft")), find("#mirror"));
sheet.load(readDraft(id) ?? (id === SAMPLE ? (await (await fetch("/editor/sample/draft.md")).text()).trimEnd() : ""));
// The writer carries on above the footnotes.
const footnotes = sheet.text.lastIndexOf("\n\n[^1]: ");
if (footnotes !== -1) sheet.select({ anchor: footnotes, head: footnotes });
find("#sample-note").hidden = id !== SAMPLE;
// The writer's own edits of the sample are kept, and may be of one that had no blank.
find("#sample-sums").hidden = !sheet.text.includes("$xx million");

const { suggestions, messages } = openPane(find("#pane"), server, new SheetHost(sheet));
bindKeys(sheet, suggestions, messages.attempt);
followPointing(sheet, find("#mirror"));
const stopSaving = keepSaved(id, sheet, messages.fail);
find("header").append(...toolbar({ id, sheet, server, messages, stopSaving }));
sheet.area.focus({ preventScroll: true });
sheet.scrollToCaret();
