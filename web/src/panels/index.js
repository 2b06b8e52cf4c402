import { h } from "../dom.js";
import { explorer } from "../explorer/explorer.js";
import { network } from "../figures/network.js";
import { picture } from "../figures/picture.js";
import { player } from "../figures/player.js";
import { plot } from "../figures/plot.js";
import { tree } from "../figures/tree.js";
import { workbench } from "../workbench/workbench.js";
import { bars } from "./bars.js";
import { board } from "./board.js";
import { cards } from "./cards.js";
import { grid } from "./grid.js";
import { heatmap, shades } from "./heatmap.js";
import { matrix } from "./matrix.js";
import { lines, scatter } from "./plots.js";
import { figures, text } from "./text.js";
import { threshold } from "./threshold.js";

/** One function for each panel class in `views/`: (panel, context) to elements, or a promise of them. */
const KINDS = {
  Bars: bars,
  Board: board,
  Cards: cards,
  Explorer: explorer,
  Figures: figures,
  Grid: grid,
  Heatmap: heatmap,
  Lines: lines,
  Matrix: matrix,
  Network: network,
  Picture: picture,
  Player: player,
  Plot: plot,
  Scatter: scatter,
  Shades: shades,
  Text: text,
  Threshold: threshold,
  Tree: tree,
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
    await KINDS[record.kind](record, { ...context, panel }),
    record.caption && h("p.caption", record.caption),
  );
}
