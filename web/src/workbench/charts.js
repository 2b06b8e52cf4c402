// Each chart takes the chosen fields and the rows to draw, and gives Plot's options and a note.
import * as Plot from "@observablehq/plot";
import { max, range } from "d3-array";
import { clipped, count, counted, edgeWriter } from "../format.js";
import { cssColour } from "../marks.js";
import { symbols } from "../panels/plots.js";
import { binOf, box, density, grouping, inRange, valuesByGroup } from "./summaries.js";

const MOST_DOTS = 4000;
const MOST_BARS = 25;
const MOST_OUTLIERS = 200;

export const CHARTS = {
  Histogram: { draw: histogram, numeric: true },
  Density: { draw: densities, numeric: true },
  Box: { draw: boxes, numeric: true },
  Count: { draw: counts },
  Scatter: { draw: scatter, numeric: true, paired: true },
};

const along = ({ name, edges, kind }) => ({
  label: clipped(name, 45),
  domain: [edges[0], edges.at(-1)],
  type: kind === "date" ? "utc" : "linear",
  tickFormat: kind === "date" ? undefined : edgeWriter(edges, false),
});

const rowAxis = (most) => ({
  label: "Rows",
  domain: [0, most || 1],
  tickFormat: (value) => (Number.isInteger(value) ? count(value) : ""),
});

/** Room for one named band under another. */
function bands(names, width, each) {
  const letters = Math.min(
    max(names, (name) => name.length),
    Math.floor(width / 24),
  );
  return {
    height: Math.max(200, 56 + each * names.length),
    marginLeft: 20 + 7 * letters,
    y: {
      type: "band",
      domain: range(names.length),
      label: null,
      grid: false,
      ticks: undefined,
      padding: 0.25,
      tickFormat: (place) => clipped(names[place], letters),
    },
  };
}

function undrawn(points, drawn) {
  const rest = points.length - drawn.length;
  return rest ? `Not drawn: ${counted(rest, "row")} with a missing, infinite or far-off value.` : "";
}

/** A piece for each group in each of `size` places, one on top of another. */
function stacks(points, size, placeOf, groups) {
  const table = range(size).map(() => groups.names.map(() => 0));
  for (const point of points) table[placeOf(point)][groups.of(point)]++;
  return table.flatMap((line, place) => {
    let end = 0;
    return line
      .map((rows, group) => ({ place, group, rows, start: end, end: (end += rows) }))
      .filter(({ rows }) => rows);
  });
}

function histogram({ x, groups, points }) {
  const drawn = points.filter((point) => inRange(x, point));
  const pieces = stacks(drawn, x.edges.length - 1, (point) => binOf(x, x.value(point)), groups);
  const write = edgeWriter(x.edges, x.kind === "date");
  const mark = Plot.rect(pieces, {
    x1: ({ place }) => x.edges[place],
    x2: ({ place }) => x.edges[place + 1],
    y1: "start",
    y2: "end",
    insetRight: 1,
    fill: ({ group }) => cssColour(groups.styles[group]),
    title: ({ place, group, rows }) =>
      `${groups.names[group]}, ${write(x.edges[place])} to under ${write(x.edges[place + 1])}: ${counted(rows, "row")}`,
  });
  const y = rowAxis(max(pieces, ({ end }) => end));
  return { x: { ...along(x), grid: false }, y, marks: [mark], note: undrawn(points, drawn) };
}

function densities({ x, groups, points }) {
  const drawn = points.filter((point) => inRange(x, point));
  const marks = valuesByGroup(x, drawn, groups).map((values, group) => {
    const [curve, colour] = [density(values, x.edges[0], x.edges.at(-1)), cssColour(groups.styles[group])];
    return [
      Plot.areaY(curve, { x: "0", y: "1", fill: colour, fillOpacity: 0.14 }),
      Plot.line(curve, { stroke: colour, strokeWidth: 2 }),
    ];
  });
  const note = `Each curve is smoothed, and scaled to its own rows. ${undrawn(points, drawn)}`;
  return { x: along(x), y: { label: "Density", tickFormat: "~g" }, marks, note };
}

function boxes({ x, groups, points }, width) {
  const drawn = points.filter((point) => inRange(x, point));
  const [low, high] = [x.edges[0], x.edges.at(-1)];
  const clamp = (value) => Math.min(Math.max(value, low), high);
  const each = valuesByGroup(x, points, groups).flatMap((values, group) =>
    values.length ? { group, ...box(values) } : [],
  );
  const dots = each.flatMap(({ group, outliers }) => {
    const stride = Math.ceil(outliers.length / MOST_OUTLIERS);
    const visible = outliers.filter((value) => value === clamp(value));
    return visible
      .filter((_, at) => at % stride === 0 || at === visible.length - 1)
      .map((value) => ({ group, value }));
  });
  const stroke = ({ group }) => cssColour(groups.styles[group]);
  const title = ({ group, q1, median, q3, rows }) =>
    `${groups.names[group]}: median ${x.write(median)}, quartiles ${x.write(q1)} and ${x.write(q3)}, ${counted(rows, "row")}`;
  const span = (from, to) => ({
    y: "group",
    x1: (item) => clamp(item[from]),
    x2: (item) => clamp(item[to]),
    stroke,
  });
  const marks = [
    Plot.ruleY(each, span("low", "q1")),
    Plot.ruleY(each, span("q3", "high")),
    Plot.barX(each, { ...span("q1", "q3"), fill: stroke, fillOpacity: 0.25, rx: 3, title }),
    Plot.tickX(each, { y: "group", x: ({ median }) => clamp(median), stroke, strokeWidth: 3 }),
    Plot.dot(dots, { y: "group", x: "value", r: 2.5, stroke, strokeOpacity: 0.6 }),
  ];
  const note = `A box spans the middle half of the rows, with a line at the median. ${undrawn(points, drawn)}`;
  return { ...bands(groups.names, width, 64), x: along(x), marks, note };
}

function counts({ x, groups, points, everyPoint }, width) {
  const bars = grouping(x, everyPoint, MOST_BARS);
  const pieces = stacks(points, bars.names.length, bars.of, groups);
  const totals = bars.names.map((_, bar) => pieces.findLast(({ place }) => place === bar)?.end ?? 0);
  const marks = [
    Plot.barX(pieces, {
      y: "place",
      x1: "start",
      x2: "end",
      fill: ({ group }) => cssColour(groups.styles[group]),
      title: ({ place, group, rows }) =>
        `${bars.names[place]}, ${groups.names[group]}: ${counted(rows, "row")}`,
    }),
    Plot.text(totals, {
      y: (_, place) => place,
      x: totals,
      text: (rows) => count(rows),
      textAnchor: "start",
      dx: 6,
      fill: "var(--ink)",
    }),
  ];
  const axis = { ...rowAxis(max(totals)), label: `Rows by ${clipped(x.name, 36)}` };
  return { ...bands(bars.names, width, 30), marginRight: 52, x: axis, marks, note: "" };
}

function scatter({ x, y, groups, points }) {
  const drawn = points.filter((point) => inRange(x, point) && inRange(y, point));
  // Steps of the golden ratio thin the rows evenly, and fall in with no period in their order.
  const dots = drawn.filter((_, place) => (place * 0.6180339887) % 1 < MOST_DOTS / drawn.length);
  const [left, top] = [x, y].map((field) => dots.map(field.value));
  const radius = dots.length > 800 ? 2.2 : 3.4;
  const mark = symbols(
    range(dots.length),
    left,
    top,
    (at) => groups.styles[groups.of(dots[at])],
    () => radius,
    0.6,
  );
  const thinned = dots.length < drawn.length ? `An even sample of ${count(dots.length)} rows is drawn. ` : "";
  return { x: along(x), y: along(y), marginLeft: 76, marks: [mark], note: thinned + undrawn(points, drawn) };
}
