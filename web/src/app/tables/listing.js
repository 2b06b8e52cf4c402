// Kept analyses, as a list that follows the unfinished ones.
import { fill, h } from "../../dom.js";
import { counted } from "../../format.js";
import { api } from "../api.js";
import { attempt, button, isUnfinished, pause, problemLine } from "./parts.js";

const METRICS = { auc: "AUC", accuracy: "accuracy", r2: "R²" };
const STATES = { queued: "Waiting", running: "Running", failed: "Failed", cancelled: "Cancelled" };

export async function deleteAnalysis({ id, table, model }) {
  const also = model ? "" : " Its model and new cases go too.";
  const question = `Delete this analysis of ${table.name}?${also} So does pellucid's copy of the table, unless another analysis uses it. Your own file stays.`;
  return confirm(question) && api(`/api/analyses/${id}`, { method: "DELETE" });
}

/** The maps and the unused tables, or else the files of new cases that `model` predicted. */
export async function keptList(signal, model = null) {
  const [element, problem] = [h("div"), problemLine()];
  let [drawn, waiting] = ["", false];

  function entry(href, name, detail, created, remove) {
    const when = new Date(created).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const onclick = attempt(problem, async () => (await remove()) && refresh());
    const link = h("a", { href }, h("b", name), h("span", detail), h("small", when));
    return h("li", link, button("Delete", onclick, `Delete ${name}`));
  }
  const analysisEntry = (each) =>
    entry(`#/tables/${each.id}`, each.table.name, describe(each), each.created, () => deleteAnalysis(each));
  const tableEntry = ({ id, name, created }) =>
    entry(`#/tables/new/${id}`, name, "", created, () => api(`/api/tables/${id}`, { method: "DELETE" }));
  const group = (title, entries) =>
    entries.length > 0 && h("section.kept", h("h2", title), h("ul.panel", entries));

  async function refresh() {
    const [{ analyses }, { tables }] = await Promise.all(
      ["analyses", "tables"].map((what) => api(`/api/${what}`, { signal })),
    );
    const own = analyses.filter((each) => each.model === model);
    const unused = model ? [] : tables.filter(({ id }) => !analyses.some(({ table }) => table.id === id));
    const now = JSON.stringify([own.map(({ id, state }) => [id, state]), unused]);
    if (now !== drawn)
      fill(
        element,
        problem,
        group(model ? "Files of new cases" : "Analyses", own.map(analysisEntry)),
        group("Not yet analysed", unused.map(tableEntry)),
      );
    [drawn, waiting] = [now, own.some(isUnfinished)];
  }

  await refresh();
  attempt(problem, async () => {
    while (waiting) await pause(1000).then(refresh);
  })();
  return element;
}

function describe({ job, state, summary, options }) {
  if (!summary) return [options.target, STATES[state]].filter(Boolean).join(" · ");
  const { target, rows, score, signal, subgroups } = summary;
  const finding = score && [
    `${METRICS[score.metric] ?? score.metric} ${score.value?.toFixed(2) ?? "unknown"}`,
    signal ? counted(subgroups, "subgroup") : "no signal",
  ];
  return [...(job === "open" ? ["Saved model"] : []), target, counted(rows, "row"), ...(finding ?? [])].join(
    " · ",
  );
}
