// The panels of `views/board.py`.
import { h, scroller } from "../dom.js";

const AXES_HEIGHT = 52;

export async function board({ cells, columns, gaps, cell_width, plot_height }, context) {
  const sized = (panel) => {
    if (!plot_height) return panel;
    return { ...panel, height: plot_height - (panel.kind === "Plot" ? AXES_HEIGHT : 0) };
  };
  const cell = async ({ title, panels }) =>
    h(
      "div.cell",
      title && h("h3", title),
      await Promise.all(panels.map((panel) => context.panel(sized(panel), context))),
    );
  const width = cell_width ? `${cell_width}px` : "1fr";
  const style = `--across:${columns};--cell:${width};gap:${gaps[1]}px ${gaps[0]}px`;
  return h("div.board", { style }, await Promise.all(cells.map(cell)));
}

export function shades({ title, rows, columns, texts, shares, row_axis, column_axis }) {
  const heading = (name, scope) => h("th", { scope, title: name }, h("span", name));
  const cell = (share, row, column) =>
    h("td", { class: share < 0 && "negative", style: `--share:${Math.abs(share)}` }, texts[row][column]);
  const line = (name, row) =>
    h(
      "tr",
      heading(name, "row"),
      shares[row].map((share, column) => cell(share, row, column)),
    );
  const head = h(
    "thead",
    column_axis && h("tr", h("td"), h("td.axis", { colspan: columns.length }, column_axis)),
    h(
      "tr",
      h("td.axis", row_axis),
      columns.map((name) => heading(name, "col")),
    ),
  );
  const look = {
    style: `--columns:${columns.length}`,
    "data-short": columns.every((name) => name.length < 5),
  };
  return scroller(title || "Heat map", h("table.heatmap.shades", look, head, h("tbody", rows.map(line))));
}
