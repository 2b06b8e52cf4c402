// One analysis: its progress, and then its report, its new cases and what reproduces it.
import { fill, h } from "../../dom.js";
import { api } from "../api.js";
import { casesView } from "./cases.js";
import { deleteAnalysis } from "./listing.js";
import { allAnalyses, attempt, button, go, isUnfinished, masthead, pause, problemLine } from "./parts.js";
import { showReport } from "./report.js";

const DOWNLOADS = {
  "report.html": ["Report", "One page that opens anywhere. It holds the rows' values."],
  "summary.html": ["Report without rows", "Nothing about any one row, for sharing."],
  "rows.csv": ["Rows", "Each row as it was, with its subgroup and prediction. Opens in a spreadsheet."],
  "model.pellucid": [
    "Model",
    "Drop it on Tables, on any computer, to predict new cases. It holds training rows.",
  ],
  "result.json": ["Figures", "The scores and subgroups as JSON."],
};

export async function analysisPage(element, context) {
  const { parts, signal } = context;
  const path = `/api/analyses/${encodeURIComponent(parts[0])}`;
  let analysis = await api(path, { signal });
  const { id, job, table, model, reading, options } = analysis;
  const [problem, body] = [problemLine(), h("div.table-steps")];
  const remove = attempt(
    problem,
    async () => (await deleteAnalysis(analysis)) && go(model ? `/${model}/cases` : ""),
  );
  const actions = h(
    "div.actions",
    job !== "open" && button("Change settings", () => go(`/new/${table.id}?from=${id}`)),
    button("Delete", remove),
  );
  const back = model ? h("a", { href: `#/tables/${model}/cases` }, "← The map's new cases") : allAnalyses();
  fill(element, masthead(back, table.name, actions), problem, body);

  if (isUnfinished(analysis)) {
    const [stage, bar] = [h("p", { role: "status" }), h("progress", { "aria-label": "Progress" })];
    const cancel = attempt(problem, () => api(`${path}/cancel`, { method: "POST" }));
    const hint = h("p.hint", "You can leave this page: the work goes on, and the result is kept.");
    fill(body, h("section.panel", stage, bar, hint, h("div.actions", button("Cancel", cancel))));
    while (isUnfinished(analysis)) {
      const doing = analysis.progress?.stage ?? "Waiting for its turn";
      if (stage.textContent !== doing) stage.textContent = doing;
      bar.value = analysis.progress?.done ?? 0;
      await pause(250);
      analysis = await api(path, { signal });
    }
  }
  if (analysis.state !== "done") {
    const again = attempt(problem, async () => {
      go(`/${(await api("/api/analyses", { body: { table: table.id, model, reading, options } })).id}`);
    });
    const why = analysis.error && h("p.problem", { role: "alert" }, analysis.error);
    const title = h("h2", analysis.error ? "This analysis failed" : "This analysis was cancelled");
    const panel = h("section.panel", title, why, h("div.actions", button("Run again", again)));
    return fill(body, panel, analysis.command && recipes(analysis));
  }

  const tabs = {
    "": job === "open" ? "Summary" : "Report",
    ...(job !== "predict" && { cases: "New cases" }),
    ...(job !== "open" && { reproduce: "Download and reproduce" }),
  };
  const tab = Object.hasOwn(tabs, parts[1]) ? parts[1] : "";
  const link = ([key, title]) =>
    h("a", { href: `#/tables/${id}/${key}`, "aria-current": key === tab && "page" }, title);
  body.before(h("nav.table-tabs", { "aria-label": "This analysis" }, Object.entries(tabs).map(link)));
  if (tab === "cases") return casesView(body, analysis, context);
  if (tab === "reproduce") return fill(body, downloads(path, analysis), recipes(analysis));
  element.classList.add("wide");
  const report = h("div.mounted", h("p.hint", "Opening the report…"));
  fill(body, report);
  await showReport(report, await api(`${path}/scene.json`, { signal }), context);
}

function downloads(path, { files }) {
  const link = ([file, [title, about]]) =>
    files.includes(file) &&
    h("a", { href: `${path}/${file}`, download: true }, h("b", title), h("small", about));
  return h("section.panel", h("h2", "Download"), h("div.examples", Object.entries(DOWNLOADS).map(link)));
}

function recipes({ command, python, table, model }) {
  const block = (title, text) => {
    const status = h("small", { role: "status" });
    const copy = attempt(status, async () => {
      await navigator.clipboard.writeText(text);
      status.textContent = "Copied";
    });
    return [h("div.actions", h("h3", title), button("Copy", copy, `Copy: ${title}`), status), h("pre", text)];
  };
  const needed = [table.file && table.name, model && "the map's downloaded model"].filter(Boolean);
  return h(
    "section.panel",
    h("h2", "Reproduce"),
    needed.length > 0 && h("p.hint", `Run either in the folder that holds ${needed.join(" and ")}.`),
    block("Command", command),
    block("Python", python),
  );
}
