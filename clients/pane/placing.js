/** From the server's ranges to offsets in the draft. */

/** @import { Finding, Range } from "./types.js" */
import { spansIn } from "./text.js";

/**
 * @template {Finding} [T=Finding]
 * @param {(Partial<T> & {range: Range})[]} found @param {string} text @returns {T[]} in the draft's order
 */
export function placed(found, text) {
  const spanOf = spansIn(text);
  const findings = found.map(({ range, ...finding }) => {
    const { start, end } = spanOf(range);
    const verdict = finding.kind === "blank" ? "blank" : finding.verdict;
    const whole = { facts: [], text: text.slice(start, end), ...finding, verdict, start, end };
    return /** @type {T} */ (/** @type {unknown} */ (whole));
  });
  return findings.sort((one, other) => one.start - other.start);
}
