import { h, scroller } from "../dom.js";

/** A cell opens its pair in the workbench, where the page has one. */
export function heatmap({ title, names, values }, { channels }) {
  function cell(value, row, column) {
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
  const heading = (name, scope) => h("th", { scope, title: name }, h("span", name));
  const line = (name, row) =>
    h(
      "tr",
      heading(name, "row"),
      values[row].map((value, column) => cell(value, row, column)),
    );
  const head = h(
    "thead",
    h(
      "tr",
      h("td"),
      names.map((name) => heading(name, "col")),
    ),
  );
  return scroller(
    title,
    h("table.heatmap", { style: `--columns:${names.length}` }, head, h("tbody", names.map(line))),
  );
}
