import { h, scroller } from "../dom.js";

/** A cell opens its pair in the workbench, where the page has one. */
export function heatmap({ title, names, values }, { channels }) {
  function cell(row, column) {
    const value = values[row][column];
    if (row === column) return h("td.self");
    if (value === null) return h("td", { title: "Too few rows, or too little variety, to tell" }, "–");
    const text = Math.abs(value) < 0.005 ? "0" : value.toFixed(2).replace("0.", ".").replace("-", "−");
    return h(
      "td",
      {
        class: `${value < 0 ? "negative" : ""} ${Math.abs(value) < 0.1 ? "faint" : ""}`,
        style: `--share:${Math.abs(value)}`,
        title: `${names[row]} and ${names[column]}: ${value.toFixed(2)}`,
        onclick: () => channels.state.plotColumns?.(names[column], names[row]),
      },
      text,
    );
  }
  const look = { style: `--columns:${names.length}` };
  return scroller(title, h("table.heatmap", look, headed({ rows: names, columns: names }, cell)));
}

export function shades(panel) {
  const { title, columns, texts, shares } = panel;
  function cell(row, column) {
    const share = shares[row][column];
    return h(
      "td",
      { class: share < 0 && "negative", style: `--share:${Math.abs(share)}` },
      texts[row][column],
    );
  }
  const look = {
    style: `--columns:${columns.length}`,
    "data-short": columns.every((name) => name.length < 5),
  };
  return scroller(title || "Heat map", h("table.heatmap.shades", look, headed(panel, cell)));
}

/** A table's head and body, with `cell(row, column)` under each pair of names. */
function headed({ rows, columns, row_axis, column_axis }, cell) {
  const heading = (name, scope) => h("th", { scope, title: name }, h("span", name));
  const line = (name, row) =>
    h(
      "tr",
      heading(name, "row"),
      columns.map((_, column) => cell(row, column)),
    );
  const head = h(
    "thead",
    column_axis && h("tr", h("td"), h("td.axis", { colspan: columns.length }, column_axis)),
    h(
      "tr",
      h("td", { class: row_axis && "axis" }, row_axis),
      columns.map((name) => heading(name, "col")),
    ),
  );
  return [head, h("tbody", rows.map(line))];
}
