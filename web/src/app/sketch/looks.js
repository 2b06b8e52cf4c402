// How the studio's labels look on the chart.
import { HAS_EMOJI } from "../../figures/emoji.js";

const ICONS = new Map(
  Object.entries({
    car: "🚗",
    fish: "🐟",
    house: "🏠",
    tree: "🌳",
    bicycle: "🚲",
    guitar: "🎸",
    pencil: "✏️",
    clock: "⏰",
  }),
);
// Grey, red, yellow, green, cyan, blue, magenta and light grey, in shades that show on both themes.
const INKS = "#6b7280 #e0312f #dba800 #1f9d4d #12b5cb #2f62e8 #d233c4 #aab2bd".split(" ");

export const iconOf = (label) => (HAS_EMOJI && ICONS.get(label)) || "";

/** A built-in label keeps its colour whichever others there are, and the rest take what is left. */
export function studioPalette(palette, labels) {
  const own = labels.map((label) => INKS[[...ICONS.keys()].indexOf(label)]);
  const spare = INKS.filter((ink) => !own.includes(ink));
  const inks = own.map((ink) => ink ?? spare.shift());
  return { ...palette, colours: palette.colours.map((colour, place) => inks[place - 1] ?? colour) };
}

export function dots(x, y, styles, shape = "own") {
  return { kind: "Dots", x, y, styles, shape, size: 1, opacity: 1, labels: [] };
}

/** A model's training rows as a plot record, with `ids` saying which drawing each dot is. */
export function trainingPlot({ points, labels, chart }) {
  const training = (column) => points[column].filter((_, row) => !points.test[row]);
  return {
    x: { label: chart.x },
    y: { label: chart.y },
    legend: labels.map((label, style) => [label, style]),
    marks: [dots(training("x"), training("y"), training("label"))],
    ids: training("id"),
  };
}
