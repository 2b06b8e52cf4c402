import * as Plot from "@observablehq/plot";
import { deviation, mean, quantileSorted } from "d3-array";
import { fill, h } from "../dom.js";
import { count, digitsToPart, number } from "../format.js";
import { swatch } from "../marks.js";
import { AXIS, colourKey, FRAME, responsive } from "../panels/plots.js";
import { CHARTS } from "./charts.js";
import { grouping, tally, valuesByGroup } from "./summaries.js";

const MOST_COLOURS = 8;

/** The chosen chart, and figures for its column, both over the rows that pass the filters. */
export function chartArea(store, everyPoint, signal) {
  const [legend, note, figures] = [h("ul.legend"), h("p.hint"), h("dl.readings")];
  let groups;
  const chart = responsive(signal, (width) => {
    const { kind, x, y, points } = store.state;
    note.textContent = "";
    if (!points.length) return h("p.nothing", "No rows pass the filters.");
    const { note: said, ...options } = CHARTS[kind].draw({ x, y, groups, points, everyPoint }, width);
    note.textContent = said;
    return Plot.plot({
      ...FRAME,
      width,
      height: width > 600 ? 400 : 300,
      ariaLabel: `${kind} plot of ${x.name}`,
      color: { type: "identity" },
      ...options,
      x: { ...AXIS, ticks: width > 600 ? 8 : 3, ...options.x },
      y: { ...AXIS, ...options.y },
    });
  });
  store.watch(["split"], ({ split }) => (groups = grouping(split, everyPoint, MOST_COLOURS)));
  store.watch(["kind", "x", "y", "split", "points"], ({ kind, x, split, points }) => {
    const key = (name, group) =>
      kind === "Scatter"
        ? h("li", swatch(groups.styles[group]), name)
        : colourKey([name, groups.styles[group]]);
    fill(legend, split && [h("li", h("b", split.name)), groups.names.map(key)]);
    fill(
      figures,
      readings(x, points).map(([name, value]) => h("div", h("dt", name), h("dd", value))),
    );
    chart.redraw();
  });
  return h("div.chart-area", legend, h("div", chart.element), note, figures);
}

function readings(field, points) {
  const present = points.filter((point) => !Number.isNaN(field.value(point)));
  const counts = [
    ["Missing", count(points.length - present.length)],
    ["Distinct", count(tally(present, field.value).length)],
  ];
  const [sorted] = field.levels ? [[]] : valuesByGroup(field, present, grouping(null));
  if (!sorted.length) return counts;
  const digits = Math.max(4, digitsToPart(sorted[0], sorted.at(-1)));
  const write = field.kind === "date" ? field.rounded : (value) => number(value, digits);
  const places = {
    Min: sorted[0],
    Median: quantileSorted(sorted, 0.5),
    Mean: mean(sorted),
    Max: sorted.at(-1),
  };
  return [
    ...counts,
    ...Object.entries(places).map(([name, value]) => [name, write(value)]),
    ...(field.kind === "date" ? [] : [["SD", number(deviation(sorted))]]),
  ];
}
