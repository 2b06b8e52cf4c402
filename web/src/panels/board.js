import { h } from "../dom.js";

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
