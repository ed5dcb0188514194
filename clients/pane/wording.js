/** Phrases that the pane and the VS Code extension share. */

/** @import { AddedSources, Source } from "./types.js" */

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** When a source was written and where in it a fact stands. @param {Source} source */
export function sourceDetails({ date, page, cell, line, ocr }) {
  const place = page ? `page ${page}` : (cell ?? (line && `line ${line}`));
  return [date?.slice(0, 10), place, ocr && "read from a scan"].filter(Boolean).join(" · ");
}

const MOST_FAILURES_NAMED = 3;

/** @param {AddedSources["failures"]} failures */
export function describeFailures(failures) {
  const named = failures.slice(0, MOST_FAILURES_NAMED);
  const sentences = named.map(({ source, reason }) => `Could not read ${source}: ${reason.replace(/\.$/, "")}.`);
  return named.length < failures.length ? [...sentences, `${failures.length - named.length} more failed.`] : sentences;
}

/** @param {AddedSources[]} results */
export function describeAdded(results) {
  const added = results.reduce((sum, result) => sum + result.added, 0);
  const unchanged = results.reduce((sum, result) => sum + result.unchanged, 0);
  const failures = results.flatMap((result) => result.failures);
  return [
    `Added ${counted(added, "source")}.`,
    ...(unchanged ? [`${unchanged} already up to date.`] : []),
    ...describeFailures(failures),
  ].join(" ");
}

/** @param {number} words */
export function describeLearned(words) {
  return `Learned from ${counted(words, "word")} of your writing.`;
}

/** @param {unknown} error */
export function reasonFor(error) {
  return error instanceof Error ? error.message : String(error);
}

/** A message to the server may hold 48 MiB, and Base64 adds a third. */
const LARGEST_UPLOAD = 35 * 2 ** 20;

/** @param {string} name @param {number} bytes */
export function refuseIfTooLarge(name, bytes) {
  if (bytes > LARGEST_UPLOAD) throw new Error(`${name} is over 35 MB. Add it with the truenib command instead.`);
}
