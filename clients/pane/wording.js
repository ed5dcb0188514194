/** Phrases that the pane and the VS Code extension share. */

/** @import { AddedSources, Source } from "./types.js" */

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** When a source was written and where in it a fact stands. @param {Source} source */
export function sourceDetails({ date, page, cell, line, ocr }) {
  const place = page ? `page\u00a0${page}` : (cell ?? (line && `line\u00a0${line}`));
  return [date?.slice(0, 10), place, ocr && "read from a scan"].filter(Boolean).join(" · ");
}

/** @param {AddedSources[]} results */
export function describeAdded(results) {
  const added = results.reduce((sum, result) => sum + result.added, 0);
  const unchanged = results.reduce((sum, result) => sum + result.unchanged, 0);
  const failures = results.flatMap((result) => result.failures);
  return [
    `Added ${counted(added, "source")}.`,
    ...(unchanged ? [`${unchanged} already up to date.`] : []),
    ...failures.map(({ source, reason }) => `Could not add ${source}: ${reason}`),
  ].join(" ");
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
