// How the studio's labels look on the chart.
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

/** Without an emoji font, every icon is the same box as a character that does not exist. */
function hasEmoji() {
  const context = document.createElement("canvas").getContext("2d");
  return context.measureText(ICONS.get("car")).width !== context.measureText("\u{10FFFF}").width;
}
const HAS_EMOJI = hasEmoji();

export const iconOf = (label) => (HAS_EMOJI && ICONS.get(label)) || "";

export function studioPalette(palette) {
  return { ...palette, colours: palette.colours.map((colour, place) => INKS[place - 1] ?? colour) };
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
