/** Underlines flagged figures and odd words with annotations, which are not saved in the document. */

/** @import { Place, Verdict } from "../pane/types.js" */
import { clean, loadParagraphs, rawOffset } from "./reading.js";

/** @type {Partial<Record<Verdict, "Red" | "Berry" | "Blue">>} */
const COLOURS = { contradicted: "Red", blank: "Berry", odd: "Blue" };

/** Annotations need Microsoft 365. Without them the pane lists the figures and the document stays unmarked. */
export function annotator() {
  let available = Office.context.requirements.isSetSupported("WordApi", "1.7");
  /** @type {string[]} */
  let ids = [];

  async function clear() {
    // One at a time: the writer may have deleted an annotation with its text, which fails its whole batch.
    for (const id of ids.splice(0)) {
      await Word.run(async (context) => {
        context.document.getAnnotationById(id).delete();
        await context.sync();
      }).catch(() => {});
    }
  }

  /** @param {Word.RequestContext} context @param {(Place & {verdict: Verdict})[]} places */
  async function annotate(context, places) {
    const paragraphs = await loadParagraphs(context);
    const added = places.flatMap(({ index, paragraph: expected, start, end, verdict }) => {
      const paragraph = paragraphs[index];
      if (!paragraph || clean(paragraph.text) !== expected) return [];
      const colorScheme = COLOURS[verdict] ?? "Lavender";
      return paragraph.insertAnnotations({
        critiques: [{ colorScheme, start: rawOffset(paragraph.text, start), length: end - start }],
      });
    });
    await context.sync();
    ids = added.flatMap((result) => result.value);
    return added.length === places.length;
  }

  /** @param {(Place & {verdict: Verdict})[]} places */
  return async (places) => {
    await clear();
    if (!available || !places.length) return true;
    return Word.run((context) => annotate(context, places)).catch((error) => {
      // Word claims the API whatever the licence, and only refuses when it is used.
      if (["NotImplemented", "AccessDenied"].includes(error.code)) available = false;
      return true; // the pane lists the figures whatever happens, and trying again would read the whole document
    });
  };
}
