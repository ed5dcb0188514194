/** The sources that facts come from: add, list and remove. */

/** @import { Messages } from "../messages.js" */
/** @import { AddedSources, Ask } from "../types.js" */
import { button, element, fieldWithButton, fileButton, refill, section, webLink } from "../dom.js";
import { counted, describeAdded, describeLearned, reasonFor, refuseIfTooLarge } from "../wording.js";

const MOST_LISTED = 100;

/** @param {File} file */
async function upload(file) {
  refuseIfTooLarge(file.name, file.size);
  /** @type {string} */
  const dataUrl = await new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
  return { name: file.name, base64: dataUrl.split(",")[1] ?? "" };
}

/** @param {Ask} ask @param {Messages} messages @param {[name: string, params: () => Promise<object>][]} sources */
export async function addSources(ask, messages, sources) {
  /** @type {AddedSources[]} */
  const results = [];
  for (const [source, params] of sources) {
    messages.say(`Adding ${source}…`, "progress");
    try {
      results.push(await ask("truenib/addSource", await params()));
    } catch (error) {
      results.push({ added: 0, unchanged: 0, failures: [{ source, reason: reasonFor(error) }] });
    }
  }
  messages.say(describeAdded(results), results.some((result) => result.failures.length) ? "failure" : "done");
}

/** @param {Ask} ask @param {Messages} messages @param {boolean} [sample] whose sources stay as they are */
export function sourcesView(ask, messages, sample = false) {
  const list = element("ul", { "aria-label": "Your sources" });
  const total = element("p", { class: "muted" });

  const addFiles = fileButton("Add files", (files) =>
    addSources(
      ask,
      messages,
      files.map((file) => [file.name, () => upload(file)]),
    ),
  );
  const learn = fileButton("Learn my style", (files) =>
    messages.attempt(async () => {
      let words = 0;
      for (const file of files) {
        messages.say(`Reading ${file.name}…`, "progress");
        words += (await ask("truenib/learn", await upload(file))).words;
      }
      return describeLearned(words);
    }),
  );
  learn.title = "Your earlier writing shapes the wording of suggestions. It is never evidence for a figure.";
  const address = fieldWithButton(
    { type: "url", "aria-label": "Web address", placeholder: "https://…" },
    "Add page",
    (field) => {
      const url = field.value.trim().replace(/^(?![a-z]+:\/\/)(?=.)/i, "https://");
      field.value = "";
      if (url) addSources(ask, messages, [[url, async () => ({ url })]]);
    },
  );

  /** @param {{uri: string, title: string, facts: number}} source */
  function entry({ uri, title, facts }) {
    const remove = () =>
      messages.attempt(async () => {
        await ask("truenib/removeSource", { uri });
        return `Removed ${title}.`;
      });
    return element(
      "li",
      { class: "row" },
      element(
        "p",
        { class: "grow" },
        webLink(title, uri),
        element("span", { class: "muted" }, ` · ${counted(facts, "fact")}`),
      ),
      !sample && button("Remove", remove, { class: "quiet", "aria-label": `Remove ${title}` }),
    );
  }

  async function refresh() {
    /** @type {{uri: string, title: string, facts: number, added: string}[]} */
    const sources = await ask("truenib/sources", {});
    const newest = sources.sort((one, other) => other.added.localeCompare(one.added)).slice(0, MOST_LISTED);
    refill(list, newest.map(entry));
    total.hidden = sources.length > 0 && sources.length === newest.length;
    total.textContent = sources.length
      ? `The newest ${newest.length} of ${counted(sources.length, "source")}. “truenib sources” lists them all.`
      : "Add the reports, spreadsheets and pages that your figures come from.";
    if (!sources.length) view.open = true;
  }

  const controls = sample
    ? [element("p", { class: "muted" }, "These are the sample's. Start a draft of your own to add your sources.")]
    : [element("div", { class: "row" }, addFiles, learn), address.row];
  const view = section("Sources", false, total, list, ...controls);
  return { element: view, refresh: () => refresh().catch(messages.fail) };
}
