import { range } from "d3-array";
import { h } from "../dom.js";
import { readField } from "../explorer/fields.js";
import { count, counted, percent } from "../format.js";
import { createStore } from "../store.js";
import { chartArea } from "./chart-area.js";
import { CHARTS } from "./charts.js";
import { fieldMenu, labelled } from "./controls.js";
import { filters } from "./filters.js";
import { matchingRows } from "./matching-rows.js";

export async function workbench(panel, { request, channels, signal }) {
  const rows = await request("rows");
  const fields = rows.fields.map((record, place) => ({ ...readField(record), edges: rows.edges[place] }));
  const named = new Map(fields.map((field) => [field.name, field]));
  const everyPoint = range(rows.positions.length);
  const [x, split] = [named.get(panel.start) ?? fields[0], named.get(panel.target)];
  const store = createStore({ points: everyPoint, y: null, ...viewOf(x, split) });

  const tally = h("p.tally", { role: "status" });
  const noun = everyPoint.length < rows.total ? "sampled row" : "row";
  store.watch(["points"], ({ points }) => {
    const [some, all] = [points.length, everyPoint.length];
    tally.textContent =
      some < all ? `${count(some)} of ${counted(all, noun)} (${percent(some / all)})` : counted(all, noun);
  });
  const element = h(
    "div.workbench",
    h(
      "div.choices",
      choices(fields, store),
      h("div.filtering", h("h3", "Filters"), tally, filters(fields, everyPoint, store)),
    ),
    chartArea(store, everyPoint, signal),
    matchingRows(panel.export_name, fields, rows.positions, store),
  );
  channels.set({
    plottable: named,
    plotColumns(first, second) {
      if (!named.has(first)) return;
      store.set(viewOf(named.get(first), named.get(second)));
      element.closest("section").scrollIntoView();
    },
  });
  return element;
}

/** Whether it holds measurements, rather than a few codes. */
const measured = (field) => field.edges && new Set(field.values.subarray(0, 1000)).size > 6;

/** The chart that suits one field, or a pair. */
function viewOf(first, second) {
  if (!second || second === first)
    return { kind: measured(first) ? "Histogram" : "Count", x: first, split: null };
  if (measured(first) && measured(second)) return { kind: "Scatter", x: first, y: second, split: null };
  if (measured(second)) return { kind: "Box", x: second, split: first };
  return { kind: measured(first) ? "Histogram" : "Count", x: first, split: second };
}

function choices(fields, store) {
  const numeric = fields.filter((field) => field.edges);
  function chooseKind(kind) {
    const best = (options) => options.find(measured) ?? options[0];
    const x = CHARTS[kind].numeric && !store.state.x.edges ? best(numeric) : store.state.x;
    const y = store.state.y ?? (CHARTS[kind].paired ? best(numeric.filter((field) => field !== x)) : null);
    store.set({ kind, x, y });
  }
  const buttons = Object.entries(CHARTS).map(([kind, { numeric: needsOne, paired }]) =>
    h(
      "button",
      {
        type: "button",
        disabled: numeric.length < (paired ? 2 : needsOne ? 1 : 0),
        onclick: () => chooseKind(kind),
      },
      kind,
    ),
  );
  const menus = {
    x: fieldMenu("Column", fields, null, (x) => store.set({ x, kind: x.edges ? store.state.kind : "Count" })),
    y: fieldMenu("Against", numeric, null, (y) => store.set({ y })),
    split: fieldMenu("Split by", fields, "Nothing", (split) => store.set({ split })),
  };
  const against = labelled("Against", menus.y.element);
  store.watch(["kind", "x", "y", "split"], (state) => {
    for (const button of buttons) button.setAttribute("aria-pressed", button.textContent === state.kind);
    for (const [key, menu] of Object.entries(menus)) menu.show(state[key]);
    against.hidden = !CHARTS[state.kind].paired;
  });
  return [
    h("div.segments", { role: "group", "aria-label": "Kind of plot" }, buttons),
    labelled("Column", menus.x.element),
    against,
    labelled("Split by", menus.split.element),
  ];
}
