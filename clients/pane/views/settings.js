/** The writer's settings. */

/** @import { Server } from "../server.js" */
/** @import { Attempt } from "../types.js" */
import { element, section } from "../dom.js";
import { pairingField } from "./connection.js";

const CITATION_STYLES = { footnote: "Footnote", link: "Link", inline: "In brackets", none: "None" };

/** @param {Server} server */
function ghostTextSettings(server) {
  const eagerness = element("input", { type: "range", min: "0", max: "1", step: "0.1" });
  eagerness.valueAsNumber = server.settings.eagerness;
  eagerness.addEventListener("change", () => server.configure({ eagerness: eagerness.valueAsNumber }));

  const styles = Object.entries(CITATION_STYLES).map(([value, label]) => element("option", { value }, label));
  const citations = element("select", {}, ...styles);
  citations.value = server.settings.citations;
  citations.addEventListener("change", () => server.configure({ citations: citations.value }));

  return [element("label", {}, "How often", eagerness), element("label", {}, "Citations", citations)];
}

/** @param {Server} server @param {boolean} inPlace whether the host shows ghost text @param {Attempt} attempt */
export function settingsView(server, inPlace, attempt) {
  const enabled = element("input", { type: "checkbox" });
  enabled.checked = server.settings.suggestions;
  enabled.addEventListener("change", () => server.configure({ suggestions: enabled.checked }));
  const rest = inPlace ? ghostTextSettings(server) : [element("p", {}, "Pair again"), pairingField(server, attempt)];
  return section("Settings", false, element("label", {}, "Suggestions", enabled), ...rest);
}
