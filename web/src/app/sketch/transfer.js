// Drawings in from files, folders and zips, and out as a data set or a table of features.
import { fill, h } from "../../dom.js";
import { download } from "../../download.js";
import { count, counted, percent } from "../../format.js";
import { downloadButton } from "../../icons.js";
import { request, search } from "./studio.js";

const READABLE = /\.(json|ndjson|zip)$/i;
const EXPORTED = "pellucid-drawings.ndjson";
const FOR_OTHER_TOOLS = /^(\d{1,9}|samples|features|training|testing|scaling)\.(json|png|csv)$/;

async function importFile(file, onProgress) {
  if (!READABLE.test(file.name)) throw new Error("only .json, .ndjson and .zip files hold drawings.");
  const response = await request(`import?${search({ name: file.name })}`, { method: "POST", body: file });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", part; !(part = await reader.read()).done;) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    for (const news of lines.map((line) => JSON.parse(line))) {
      if (news.error) throw new Error(news.error);
      if (news.finished) return news;
      onProgress(news);
    }
  }
  throw new Error("the import was cut short. Import it again to add the rest.");
}

async function filesIn(entry) {
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const [reader, files] = [entry.createReader(), []];
  for (
    let batch;
    (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length;
  )
    for (const child of batch) files.push(await filesIn(child));
  return files.flat();
}

/** Returns the panel, and `drop(dataTransfer)` for files dropped anywhere on the page. */
export function importPanel(studio) {
  const [bar, status, problems] = [
    h("progress", { hidden: true, "aria-label": "Import" }),
    h("p", { role: "status" }),
    h("ul.problem"),
  ];
  let queue = Promise.resolve();

  async function importAll(chosen) {
    const isExport = chosen.some(({ name }) => name === EXPORTED);
    // The order of the files decides who trains and who tests, so it must not depend on the file system.
    const files = chosen
      .filter(({ name }) => !name.startsWith(".") && !(isExport && FOR_OTHER_TOOLS.test(name)))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
    let [added, skipped] = [0, 0];
    fill(problems);
    studio.store.set({ importing: true });
    bar.hidden = false;
    for (const [place, file] of files.entries()) {
      const show = ({ stage, done, total }) => {
        // Reading a file is the first half of its share of the bar, and saving its drawings the second.
        const isSaving = stage === "saving";
        bar.value = (place + (isSaving + done / (total || 1)) / 2) / files.length;
        const step =
          files.length > 1
            ? `file ${count(place + 1)} of ${count(files.length)}`
            : isSaving
              ? `${count(done)} of ${counted(total, "drawing")}`
              : "reading";
        status.textContent = `Importing ${file.name}: ${step} (${percent(bar.value)})`;
      };
      show({ done: 0 });
      const result = await importFile(file, show).catch(({ message }) => ({
        ...{ added: 0, skipped: 0 },
        problems: [message.includes(file.name) ? message : `${file.name}: ${message}`],
      }));
      [added, skipped] = [added + result.added, skipped + result.skipped];
      for (const problem of result.problems) problems.append(h("li", problem));
    }
    bar.hidden = true;
    status.textContent = `Added ${counted(added, "drawing")}.${skipped ? ` Skipped ${count(skipped)} already here.` : ""}`;
    studio.store.set({ importing: false });
    studio.choose({ source: null });
  }
  const enqueue = (files) => (queue = queue.then(() => studio.attempt(async () => importAll(await files))));

  function picker(text, attributes) {
    const onchange = () => {
      enqueue([...input.files]);
      input.value = "";
    };
    const input = h("input", { type: "file", hidden: true, onchange, ...attributes });
    return [h("button", { type: "button", onclick: () => input.click() }, text), input];
  }

  return {
    element: [
      h(
        "p.hint",
        "Choose or drop the collector's .json files, Quick, Draw! .ndjson files, an exported data set, or folders and zips of them. Importing a file twice adds nothing.",
      ),
      h(
        "div.actions",
        picker("Choose files", { multiple: true, accept: ".json,.ndjson,.zip" }),
        picker("Choose a folder", { webkitdirectory: true }),
      ),
      [bar, status, problems],
    ],
    drop({ items }) {
      const found = [...items]
        .filter(({ kind }) => kind === "file")
        .map((item) => {
          const entry = item.webkitGetAsEntry();
          return entry ? filesIn(entry) : item.getAsFile();
        });
      enqueue(Promise.all(found).then((files) => files.flat()));
    },
  };
}

export function exportPanel({ store, attempt }) {
  const [names, status] = [h("input", { type: "checkbox" }), h("p", { role: "status" })];
  function exporter(text, what, settings) {
    const button = downloadButton(text, async () => {
      status.textContent = "Preparing the file…";
      await attempt(async () => {
        const response = await request(`export?${search({ what, ...settings() })}`);
        download(`sketch-${what}.zip`, await response.blob());
      });
      status.textContent = "";
    });
    store.watch(["gallery"], ({ gallery }) => (button.disabled = !gallery?.own));
    return button;
  }
  return [
    h(
      "p.hint",
      "Only your own drawings are exported, without the flagged ones. The features are those chosen below.",
    ),
    h(
      "div.actions",
      exporter("Data set", "drawings", () => ({ names: names.checked ? 1 : null })),
      exporter("Features", "features", () => ({ features: store.state.choice.features })),
      h("label", names, " Real names in the data set, not pseudonyms"),
    ),
    status,
  ];
}
