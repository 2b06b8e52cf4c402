// New cases for a finished map: typed in, or dropped as a file.
import { fill, h } from "../../dom.js";
import { number } from "../../format.js";
import { api } from "../api.js";
import { rowNamesField } from "./fields.js";
import { keptList } from "./listing.js";
import { attempt, button, choice, dropZone, field, go, problemLine } from "./parts.js";
import { showReport } from "./report.js";

const FIRST_FIELDS = 15;
const MOST_SHOWN = 8; // the newest case stays on the first page of the map's table

export async function casesView(element, { id, options: mapOptions }, context) {
  const { signal } = context;
  const { inputs, names } = await api(`/api/analyses/${id}/inputs.json`, { signal });
  const [problem, notes, map] = [problemLine(), h("ul.problem.case-notes"), h("div.mounted.map-only")];
  const controls = inputs.map(control);
  const fields = inputs.map((input, at) => field(input.name, controls[at], range(input)));
  let [cases, shown] = [[], null];

  const onsubmit = attempt(problem, async () => {
    const values = controls.map(({ value, type }) => (value && type === "number" ? Number(value) : value));
    const typed = Object.fromEntries(inputs.map(({ name }, at) => [name, values[at]]));
    const body = { cases: [...cases, typed].slice(-MOST_SHOWN), scene: true };
    place.textContent = "Placing…";
    const answer = await api(`/api/analyses/${id}/cases`, { body, signal }).finally(
      () => (place.textContent = "Place on the map"),
    );
    cases = body.cases;
    fill(
      notes,
      answer.notes.map((note) => h("li", note)),
    );
    shown?.destroy();
    shown = await showReport(map, answer.scene, context);
    map.querySelectorAll(".explorer tbody tr")[cases.length - 1]?.querySelector("button")?.click();
    (answer.notes.length ? notes : map).scrollIntoView();
  });
  const clear = () => {
    form.reset();
    shown?.destroy();
    fill(notes);
    cases = [];
  };
  const place = h("button.main-action", { type: "submit" }, "Place on the map");
  const rest = fields.slice(FIRST_FIELDS);
  const form = h(
    "form.panel",
    { onsubmit },
    h("h2", "Type a case"),
    h(
      "p.hint",
      `The columns that matter most come first. Leave empty what is not known. The last ${MOST_SHOWN} cases stay on the map while this page is open; none is saved.`,
    ),
    h("div.table-fields", fields.slice(0, FIRST_FIELDS)),
    rest.length > 0 &&
      h("details", h("summary", `Other columns (${rest.length})`), h("div.table-fields", rest)),
    problem,
    h("div.actions", place, button("Clear", clear)),
  );
  const options = { id: mapOptions.id?.filter((name) => names.includes(name)).slice(0, 1) };
  const predict = async (table) =>
    go(`/${(await api("/api/analyses", { body: { table: table.id, model: id, options }, signal })).id}`);
  const hint = "It needs the same columns. If it holds the outcome too, the model is checked against it.";
  element.parentElement.classList.add("wide");
  fill(
    element,
    h(
      "section.panel.case-file",
      h("h2", "A file of cases"),
      names.length > 0 && h("div.table-fields", rowNamesField(names, options)),
      dropZone("Drop a file of new cases, or choose one", hint, signal, predict),
      await keptList(signal, id),
    ),
    form,
    notes,
    map,
  );
}

function control({ kind, levels }) {
  if (kind !== "category") return h("input", { type: kind, step: kind === "number" && "any" });
  return choice([["", "Not known"], ...levels.map((level) => [level, level])], "", () => {});
}

const range = ({ min, max }) => min !== undefined && `Seen: ${number(min, 4)} to ${number(max, 4)}`;
