/** Starts the pane in Word. */

import { socketUrl } from "../pane/pairing.js";
import { openPane } from "../pane/pane.js";
import { PolledHost } from "../pane/polled-host.js";
import { Server } from "../pane/server.js";
import { usePartition } from "../pane/storage.js";
import { useTheme } from "../pane/theme.js";
import { wordAdapter } from "./adapter.js";

/** Word does not set `isDarkTheme`, so judge by the green in its background. @param {string} [background] #RRGGBB */
const isDark = (background) => (background ? Number.parseInt(background.slice(3, 5), 16) < 128 : undefined);

Office.onReady(() => {
  useTheme(isDark(Office.context.officeTheme?.bodyBackgroundColor));
  usePartition(Office.context.partitionKey ?? "");
  const host = new PolledHost(wordAdapter());
  const root = /** @type {HTMLElement} */ (document.getElementById("pane"));
  const { suggestions, messages } = openPane(root, new Server({ url: socketUrl(location.origin) }), host);

  // Word batches this event and sometimes loses it, so it only brings the next poll forward.
  Office.context.document.addHandlerAsync(Office.EventType.DocumentSelectionChanged, () => host.poll());
  Office.actions?.associate("AcceptSuggestion", () => messages.attempt(() => suggestions.accept()));
  Office.actions?.associate("AcceptWord", () => messages.attempt(() => suggestions.accept(undefined, true)));
});
