import { range } from "d3-array";
import { h } from "../dom.js";
import { downloadCsv } from "../download.js";
import { counted, percent } from "../format.js";
import { downloadButton, iconButton } from "../icons.js";
import { difference, inLevels, inMissing } from "./differences.js";

const MOST_DIFFERENCES = 8;

export function selectionPanel(panel, model, selection) {
  const { mask } = selection;
  const { outcome, inputs } = model;
  const group = model.groupsAt(model.store.state.level).find(({ id }) => id === selection.group);
  const event = outcome.levels?.length === 2 ? [0, 1].find((level) => outcome.styleOf(level) === 1) : null;
  const inOutcome = outcome.levels ? inLevels(outcome, mask, event) : difference(outcome, mask);
  const largest = inputs
    .flatMap((field) => [
      difference(field, mask),
      !model.sources.length && field.hasMissing() && inMissing(field, mask),
    ])
    .filter((each) => each && each.size !== 0)
    .sort((a, b) => Math.abs(b.size) - Math.abs(a.size))
    .slice(0, MOST_DIFFERENCES);
  const save = () =>
    exportRows(
      `${panel.export_name}-selection`,
      model,
      range(mask.length).filter((point) => mask[point]),
    );
  return [
    h("div.card-head", h("h3", selection.name), iconButton("close", "Clear the selection", model.clear)),
    h(
      "div.inspector-body",
      h(
        "p.headline",
        h("b", counted(selection.count, "row")),
        ` ${percent(selection.count / mask.length)} of the map`,
      ),
      h("div.actions", downloadButton("Export rows as CSV", save)),
      group && [h("p.rule", group.rule), group.details.map((detail) => h("p.hint", detail))],
      inOutcome && comparison("Outcome", [inOutcome]),
      largest.length > 0
        ? [
            comparison("Largest differences", largest),
            h("p.hint", "Numbers are averages. These describe the selection, and are not tests."),
          ]
        : h("p.hint", "Nothing sets these rows apart from any others."),
    ),
  ];
}

export function exportRows(name, model, points) {
  const fields = [
    ...model.sources,
    ...model.ids,
    ...model.inputs,
    model.outcome,
    ...model.predictions,
    ...model.flags,
  ];
  const header = ["row", ...fields.map((field) => field.name), "subgroup", "map_x", "map_y"];
  const line = (point) => [
    String(model.rowNumber(model.rows[point])),
    ...fields.map((field) => field.cell(point)),
    model.groupField().cell(point) || "-1",
    ...[model.x, model.y].map((axis) => String(Number(axis[point].toPrecision(7)))),
  ];
  downloadCsv(name, [header, ...points.map(line)]);
}

function comparison(title, differences) {
  const row = ({ name, inside, outside, size }) =>
    h(
      "tr",
      h("th", { scope: "row" }, name),
      h(
        "td.numeric",
        h("span.direction", { "aria-hidden": "true" }, size > 0 ? "↑" : size < 0 ? "↓" : ""),
        h("b", inside),
      ),
      h("td.numeric", outside),
    );
  return h(
    "table.compact",
    h("thead", h("tr", h("th", title), h("th.numeric", "These"), h("th.numeric", "Rest"))),
    h("tbody", differences.map(row)),
  );
}
