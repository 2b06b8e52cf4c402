// Between the upload and the analysis: how the table was read, the outcome, and each column's part.
import { fill, h } from "../../dom.js";
import { counted } from "../../format.js";
import { api } from "../api.js";
import { columnList } from "./columns.js";
import { caseFields, outcomeFields, readingFields } from "./fields.js";
import { overviewView } from "./overview.js";
import { allAnalyses, attempt, button, go, masthead, problemLine } from "./parts.js";

export async function setupPage(element, context) {
  const { parts, query, signal } = context;
  const path = `/api/tables/${encodeURIComponent(parts[1])}`;
  const table = await api(path, { signal });
  const from = query.get("from");
  const earlier = from ? await api(`/api/analyses/${encodeURIComponent(from)}`, { signal }) : {};
  const { reading = {}, options = {}, model } = earlier;
  const [unread, problem] = [problemLine(), problemLine()];
  const [size, notes, outcome] = [h("p", { role: "status" }), h("ul.reading-notes"), h("section.panel")];
  const columns = columnList(reading, options, refresh);
  const start = h("button.main-action", { type: "submit" }, model ? "Place the cases" : "Make the map");
  const overview = overviewView(path, table, { reading, options }, context, () => (form.hidden = false));
  const look = button(
    "Look the table over",
    attempt(problem, async () => {
      look.textContent = "Looking…";
      await overview.open().finally(() => (look.textContent = "Look the table over"));
      form.hidden = true;
    }),
  );
  const corrections = h("details", h("summary", "Correct how it was read"), readingFields(reading, refresh));
  let latest = 0;

  async function refresh() {
    const turn = ++latest;
    [size.textContent, start.disabled, look.disabled] = ["Reading…", true, true];
    const body = { reading, options };
    const read = await api(`${path}/preview`, { body, signal }).catch((error) => ({ error }));
    if (turn !== latest || signal.aborted) return;
    unread.textContent = read.error?.message ?? "";
    size.textContent = read.error
      ? ""
      : `${counted(read.rows, "row")} and ${counted(read.columns.length, "column")}.`;
    fill(
      notes,
      read.notes?.map((note) => h("li", note)),
    );
    outcome.hidden = Boolean(read.error);
    if (read.error) return void (corrections.open = true);
    if (forgetMissingColumns(options, read.columns)) return refresh();
    if (read.target && !model) options.target = read.target;
    // Redrawing replaces the control that the keyboard is on.
    const focused = document.activeElement?.ariaLabel;
    if (model) fill(outcome, h("h2", "The cases"), caseFields(read, options));
    else {
      fill(outcome, h("h2", "What should the map be about?"), outcomeFields(read, options, refresh));
      columns.show(read);
    }
    if (focused) [...element.querySelectorAll("[aria-label]")].find((x) => x.ariaLabel === focused)?.focus();
    start.disabled = !model && (!read.outcome || "error" in read.outcome);
    look.disabled = false;
  }

  const onsubmit = attempt(problem, async () => {
    const body = { table: table.id, model, reading, options };
    go(`/${(await api("/api/analyses", { body, signal })).id}`);
  });
  outcome.hidden = true;
  const form = h(
    "form.table-steps",
    { onsubmit },
    h("section.panel", h("h2", "How it was read"), size, notes, unread, corrections),
    outcome,
    columns.element,
    h("div.start-bar", problem, look, start),
  );
  fill(element, masthead(allAnalyses(), table.name), form, overview.element);
  await refresh();
}

/** Another header or sheet gives other names. Returns whether the outcome was among those lost. */
function forgetMissingColumns(options, columns) {
  const names = new Set(columns.map(({ name }) => name));
  for (const key of ["ignore", "keep", "id"]) options[key] = options[key]?.filter((name) => names.has(name));
  const lost = ["target", "group", "time"].filter((key) => options[key] && !names.has(options[key]));
  for (const key of lost) delete options[key];
  return lost.includes("target");
}
