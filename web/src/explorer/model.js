// What the explorer's parts share: the rows, and what the reader has chosen.
import { bisectLeft } from "d3-array";
import { count } from "../format.js";
import { drawingOrder } from "../map/raster.js";
import { findStacks } from "../map/stacks.js";
import { createStore } from "../store.js";
import { colouringBy } from "./colouring.js";
import { readField } from "./fields.js";

export function createModel({ groups: hierarchy }, points, request) {
  const { rows, x, y, finest } = points;
  const fields = points.fields.map(readField);
  const withRole = (role) => fields.filter((field) => field.role === role);
  const [outcome] = withRole("outcome");
  const groups = new Map(hierarchy.groups.map((group) => [group.id, group]));
  const store = createStore({
    level: hierarchy.default,
    selection: null, // { name, mask, count, group }
    focus: null, // the open case
    hovered: -1,
    tool: "pan",
    opacity: x.length > 20_000 ? 0.55 : 0.8,
    equalAxes: false,
    showLabels: true,
  });

  const groupsAt = (level) =>
    [...(hierarchy.levels[level] ?? [])].sort((a, b) => a - b).map((id) => groups.get(id));
  const groupFields = [];
  function groupField(level = store.state.level) {
    if (groupFields[level]) return groupFields[level];
    const ids = groupsAt(level).map((group) => group.id);
    const places = new Map();
    for (const leaf of hierarchy.levels.at(-1) ?? []) {
      let id = leaf;
      while (id !== null && !ids.includes(id)) id = groups.get(id).parent;
      places.set(leaf, ids.indexOf(id));
    }
    return (groupFields[level] = readField({
      ...{ name: "Subgroup", role: "group", kind: "category", missing: -1, ids },
      values: Int32Array.from(finest, (leaf) => places.get(leaf) ?? -1),
      levels: ids.map(String),
      styles: ids.map((id) => id - 1),
    }));
  }

  const pointOf = (row) => (rows[bisectLeft(rows, row)] === row ? bisectLeft(rows, row) : -1);
  // Rows from this one on are a model's training rows, shown behind new ones and numbered afresh.
  const trainingFrom = points.training_from ?? Infinity;
  const isTraining = (row) => row >= trainingFrom;
  const rowNumber = (row) => row + 1 - (isTraining(row) ? trainingFrom : 0);
  const nameOfRow = (row) => `${isTraining(row) ? "Training row" : "Row"} ${count(rowNumber(row))}`;
  const sources = withRole("source");
  const order = drawingOrder(x.length);
  if (sources.length) order.sort((a, b) => isTraining(rows[b]) - isTraining(rows[a]));
  let lastAsked = -1;

  const model = {
    ...{ store, rows, x, y, fields, outcome, groupsAt, groupField, sources, order, rowNumber, nameOfRow },
    ids: withRole("id"),
    inputs: withRole("input"),
    predictions: withRole("prediction"),
    errors: withRole("error"),
    flags: withRole("flag"),
    stacks: findStacks(x, y),
    rowName: (point) => nameOfRow(rows[point]),
    enlarged: sources.length ? Uint8Array.from(rows, (row) => !isTraining(row)) : null,
    isTraining: (point) => isTraining(rows[point]),
    groupOf: (point) => groups.get(groupField().ids[groupField().value(point)]),
    colourBy: (field) => store.set({ colouring: colouringBy(field, outcome) }),
    clear: () => store.set({ selection: null, focus: null }),

    select(name, includes, group) {
      const mask = Uint8Array.from(rows, (_, point) => includes(point));
      const selected = mask.reduce((total, one) => total + one, 0);
      store.set({ selection: selected ? { name, mask, count: selected, group } : null, focus: null });
    },

    selectGroup(id) {
      const { ids, values } = groupField();
      const place = ids.indexOf(id);
      model.select(id < 0 ? "No subgroup" : `Subgroup ${id}`, (point) => values[point] === place, id);
    },

    setLevel(level) {
      const { colouring, selection } = store.state;
      store.set({
        level,
        selection:
          selection?.group > 0 && !hierarchy.levels[level].includes(selection.group) ? null : selection,
        colouring: colouring.byGroup ? colouringBy(groupField(level), outcome) : colouring,
      });
    },

    async openCase(point) {
      lastAsked = point;
      if (point < 0) return store.set({ focus: null });
      const evidence = await request("case", { point });
      const neighbours = evidence.neighbours.map((each) => {
        const other = pointOf(each.row);
        return { ...each, point: other, outcome: other < 0 ? each.outcome : outcome.value(other) };
      });
      if (lastAsked === point) store.set({ focus: { ...evidence, point, neighbours } });
    },
  };
  model.colourBy(sources[0] ?? outcome);
  return model;
}
