import { sum } from "d3-array";
import { h, scroller } from "../dom.js";
import { count } from "../format.js";

/** Counts, shaded by their share of each row. `notes`, if given, names each cell. */
export function matrix({ row_axis, column_axis, rows, columns, counts, notes }) {
  const cell = (value, row, column) =>
    h(
      "td",
      { style: `--share:${value / (sum(counts[row]) || 1)}`, class: value ? null : "none" },
      h("b", count(value)),
      notes && h("small", notes[row][column]),
    );
  const table = h(
    "table.matrix",
    h(
      "thead",
      h("tr", h("td"), h("th.axis", { colspan: columns.length, scope: "colgroup" }, column_axis)),
      h(
        "tr",
        h("th.axis", row_axis),
        columns.map((name) => h("th", { scope: "col", title: name }, name)),
      ),
    ),
    h(
      "tbody",
      rows.map((name, row) =>
        h(
          "tr",
          h("th", { scope: "row", title: name }, name),
          counts[row].map((value, column) => cell(value, row, column)),
        ),
      ),
    ),
  );
  return scroller(`${row_axis} against ${column_axis}`, table);
}
