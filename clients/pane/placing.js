/** From the server's ranges to offsets in the draft. */

/** @import { Finding, Range } from "./types.js" */
import { spansIn } from "./text.js";

/** @param {(Partial<Finding> & {range: Range})[]} found @param {string} text @returns {Finding[]} in the draft's order */
export function placed(found, text) {
  const spanOf = spansIn(text);
  const findings = found.map(({ range, ...finding }) => {
    const { start, end } = spanOf(range);
    return /** @type {Finding} */ ({ facts: [], text: text.slice(start, end), ...finding, start, end });
  });
  return findings.sort((one, other) => one.start - other.start);
}
