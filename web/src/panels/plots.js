import * as Plot from "@observablehq/plot";
import { max, range } from "d3-array";
import { fill, h, onResize, svg } from "../dom.js";
import { percent } from "../format.js";
import { drawLabels, placeLabels } from "../map/labels.js";
import { stamp } from "../map/overlay.js";
import { cssColour, swatch, symbolOf, SYMBOLS } from "../marks.js";

export const AXIS = {
  ticks: 5,
  tickSize: 0,
  tickPadding: 8,
  grid: true,
  labelAnchor: "center",
  labelArrow: "none",
};
export const FRAME = {
  marginLeft: 60,
  marginBottom: 42,
  marginTop: 10,
  marginRight: 16,
  style: { fontFamily: "inherit", fontSize: "12px", color: "var(--muted)" },
};

export const colourKey = ([name, style]) =>
  h("li", h("i.patch", { style: `background:${cssColour(style)}` }), name);

export function lines(panel, { channels, signal }) {
  const marks = () => {
    const point = channels.state[panel.marker];
    const marker =
      point && Plot.dot([point], { r: 6, fill: cssColour(1), stroke: "var(--surface)", strokeWidth: 2 });
    return [panel.lines.map(lineMarks), marker];
  };
  const chart = responsive(signal, (width) => plot(panel, width, marks()));
  if (panel.marker) channels.watch([panel.marker], chart.redraw);
  const several = panel.lines.filter((line) => !line.dashed).length > 1;
  const key = ({ name, style, dashed }) =>
    h(
      "li",
      several && !dashed
        ? swatch(style)
        : h("i.stroke", { style: `border-top:2px ${dashed ? "dashed" : "solid"} ${cssColour(style)}` }),
      name,
    );

  function lineMarks({ x, y, style, dashed, interval }) {
    const [places, colour] = [range(x.length), cssColour(style)];
    const corner = () =>
      [max(places, (i) => y[i] - x[i])].map((best) => places.find((i) => y[i] - x[i] === best));
    return [
      Plot.line(places, {
        x,
        y,
        stroke: colour,
        strokeWidth: dashed ? 1.25 : 2,
        strokeDasharray: dashed ? "4 4" : null,
      }),
      interval &&
        Plot.ruleX(places, {
          x,
          y1: interval[0],
          y2: interval[1],
          stroke: colour,
          strokeOpacity: 0.5,
          strokeWidth: 1.5,
        }),
      interval && Plot.dot(places, { x, y, r: 4, fill: colour, stroke: "var(--surface)" }),
      several &&
        !dashed &&
        symbols(
          corner(),
          x,
          y,
          () => style,
          () => 5,
          1,
        ),
    ];
  }

  return [chart.element, h("ul.legend", panel.lines.map(key))];
}

export function scatter(panel, { channels, signal }) {
  const { points, styles, counts } = panel;
  const [x, y] = points;
  const places = range(x.length);
  const chart = responsive(signal, (width) => {
    const height = heightFor(width);
    const largest = counts && max(counts);
    const widest = counts && Math.min(22, (0.42 * (height - 70)) / panel.y.domain[1]);
    const radius = (i) =>
      counts ? Math.max(2, widest * Math.sqrt(counts[i] / largest)) : x.length > 800 ? 2.2 : 3.2;
    const figure = plot(
      panel,
      width,
      [symbols(places, x, y, (i) => styles[i], radius, counts ? 0.85 : 0.6)],
      12,
    );
    const [toX, toY] = [figure.scale("x").apply, figure.scale("y").apply];
    const { palette } = channels.state;
    const labels = panel.labels.map((label) => ({ ...label, x: toX(label.x), y: toY(label.y) }));
    // A mark that stands for many rows is worth moving a label for.
    const placed = placeLabels(
      labels,
      places.flatMap((i) => Array(counts ? 60 : 1).fill([toX(x[i]), toY(y[i])])),
      { width, height },
    );
    figure.append(drawLabels(placed, palette), panel.stamp ? stamp(panel.stamp, width) : "");
    return figure;
  });
  channels.watch(["palette"], chart.redraw);
  return [
    chart.element,
    h(
      "ul.legend",
      panel.legend.map(([name, style]) => h("li", swatch(style), name)),
    ),
  ];
}

/** A Plot mark that uses the same symbols as the map. */
export function symbols(places, x, y, styleAt, radiusAt, opacity) {
  const draw = (i, left, top) =>
    svg("path", {
      d: SYMBOLS[symbolOf(styleAt(i))],
      fill: cssColour(styleAt(i)),
      transform: `translate(${left},${top}) scale(${radiusAt(i)})`,
    });
  return Plot.dot(places, {
    x: (i) => x[i],
    y: (i) => y[i],
    render: (index, _, at) =>
      svg(
        "g",
        { "fill-opacity": opacity },
        Array.from(index, (i) => draw(places[i], at.x[i], at.y[i])),
      ),
  });
}

const heightFor = (width) => Math.round(Math.min(Math.max(width * 0.92, 280), width > 800 ? 540 : 400));

function plot(panel, width, marks, inset = 4) {
  const axis = ({ label, domain, percent: isShare }) => ({
    label,
    domain: domain ?? undefined,
    tickFormat: isShare ? percent : undefined,
    ...AXIS,
    inset,
  });
  return Plot.plot({
    width,
    height: heightFor(width),
    ...FRAME,
    ariaLabel: `${panel.title}: ${panel.y.label} against ${panel.x.label}`,
    x: axis(panel.x),
    y: axis(panel.y),
    marks: marks.flat(Infinity).filter(Boolean),
  });
}

export function responsive(signal, draw) {
  const element = h("div.plot");
  const redraw = () => element.clientWidth > 0 && fill(element, draw(element.clientWidth));
  // The height follows from the width, so an element with no height of its own is the one to watch.
  const ruler = h("div");
  onResize(ruler, signal, redraw);
  return { element: [ruler, element], redraw };
}
