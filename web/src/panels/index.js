import { h } from "../dom.js";
import { explorer } from "../explorer/explorer.js";
import { workbench } from "../workbench/workbench.js";
import { bars } from "./bars.js";
import { cards } from "./cards.js";
import { grid } from "./grid.js";
import { heatmap } from "./heatmap.js";
import { matrix } from "./matrix.js";
import { lines, scatter } from "./plots.js";
import { figures, text } from "./text.js";
import { threshold } from "./threshold.js";

/** One function for each panel class in `views/scene.py`: (panel, context) to elements, or a promise of them. */
const KINDS = {
  Bars: bars,
  Cards: cards,
  Explorer: explorer,
  Figures: figures,
  Grid: grid,
  Heatmap: heatmap,
  Lines: lines,
  Matrix: matrix,
  Scatter: scatter,
  Text: text,
  Threshold: threshold,
  Workbench: workbench,
};

export async function panel(record, context) {
  return h(
    "div.panel",
    {
      "data-kind": record.kind,
      "data-width": record.width,
      "data-tall": record.tall,
      "data-tone": record.tone,
    },
    record.title && h("h3", record.title),
    await KINDS[record.kind](record, context),
    record.caption && h("p.caption", record.caption),
  );
}
