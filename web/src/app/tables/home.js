import { fill, h } from "../../dom.js";
import { api } from "../api.js";
import { keptList } from "./listing.js";
import { attempt, button, dropZone, go, masthead, problemLine } from "./parts.js";

const EXAMPLES = {
  "breast-cancer": ["Breast cancer", "Benign or malignant, from cell nuclei"],
  diabetes: ["Diabetes", "A number: progression after a year"],
  wine: ["Wine", "Three cultivars, from their chemistry"],
  planted: ["Planted groups", "Generated: 20 groups among 500 columns"],
};

export async function homePage(element, { signal }) {
  const problem = problemLine();
  const open = async ({ id, name }) => {
    if (!/\.pellucid$/i.test(name)) return go(`/new/${id}`);
    go(`/${(await api("/api/analyses", { body: { table: id }, signal })).id}`);
  };
  const example = ([name, [title, about]]) =>
    button(
      [h("b", title), h("small", about)],
      attempt(problem, () => api(`/api/tables?example=${name}`, { method: "POST", signal }).then(open)),
    );
  const formats =
    "CSV, Excel, Parquet, JSON and more, or a saved .pellucid model. It stays on this computer.";
  fill(
    element,
    masthead("A map of its rows, its subgroups, and an honest score", "Map a table"),
    dropZone("Drop a table here, or choose a file", formats, signal, open),
    await keptList(signal),
    h("section.kept", h("h2", "Try an example"), h("div.examples", Object.entries(EXAMPLES).map(example))),
    problem,
  );
}
