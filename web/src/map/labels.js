import { svg } from "../dom.js";
import { colourOf } from "../marks.js";

const HEIGHT = 20;
const CELL = 10;
const AXIS_ROOM = 46;
const DISTANCES = [0, 14, 28, 44, 64, 88];
let ruler;

export function textWidth(text, font = "600 12px") {
  ruler ??= document.createElement("canvas").getContext("2d");
  ruler.font = `${font} ${FONT}`;
  return ruler.measureText(text).width;
}

export const FONT = 'Inter, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif';

/**
 * Moves each label from its anchor (x, y) to a near spot that hides few `points` and no earlier label.
 * A label that finds no such spot is left out, until zooming makes room.
 */
export function placeLabels(labels, points, frame) {
  const crowd = new Map();
  const cell = (x, y) => Math.floor(x / CELL) * 65536 + Math.floor(y / CELL);
  for (const [x, y] of points) crowd.set(cell(x, y), (crowd.get(cell(x, y)) ?? 0) + 1);
  const hidden = (x, y, width) => {
    let total = 0;
    for (let left = x - width / 2; left < x + width / 2 + CELL / 2; left += CELL) {
      for (const top of [y - CELL, y, y + CELL]) total += Math.sqrt(crowd.get(cell(left, top)) ?? 0);
    }
    return total;
  };
  const inFrame = (x, y) => x > 0 && x < frame.width && y > 0 && y < frame.height;
  const clearOfAxes = (x, y, width) =>
    x - width / 2 > AXIS_ROOM &&
    x + width / 2 < frame.width - 4 &&
    y > HEIGHT &&
    y < frame.height - AXIS_ROOM;

  const placed = [];
  for (const label of labels) {
    const width = Math.max(textWidth(label.text) + 14, HEIGHT);
    let best = null;
    for (const distance of DISTANCES) {
      for (let turn = 0; turn < (distance ? 12 : 1); turn++) {
        const angle = (turn * Math.PI) / 6;
        const dx = distance && Math.sin(angle) * (distance + width / 2 - HEIGHT / 2);
        const dy = -Math.cos(angle) * distance;
        const [x, y] = [label.x + dx, label.y + dy];
        const collides = (other) =>
          Math.abs(other.x + other.dx - x) < (other.width + width) / 2 + 3 &&
          Math.abs(other.y + other.dy - y) < HEIGHT + 3;
        if (placed.some(collides)) continue;
        const offFrame = inFrame(label.x, label.y) && !clearOfAxes(x, y, width);
        const cost = hidden(x, y, width) + distance / 7 + (offFrame ? 1000 : 0);
        if (!best || cost < best.cost) best = { ...label, dx, dy, width, cost };
      }
    }
    if (best) placed.push(best);
  }
  return placed;
}

export function drawLabels(placed, palette) {
  const leader = ({ x, y, dx, dy }) => `M${x},${y}l${dx},${dy}`;
  const pill = ({ text, x, y, dx, dy, width, style, faded }) =>
    svg(
      "g",
      { class: "map-label", transform: `translate(${x + dx},${y + dy})` },
      svg("rect", {
        ...{ x: -width / 2, y: -HEIGHT / 2, width, height: HEIGHT, rx: HEIGHT / 2 },
        fill: palette.surface,
        "stroke-opacity": faded ? 0.4 : 1,
        stroke: style === null ? palette.muted : palette.colours[colourOf(style)],
        "stroke-width": style === null ? 1 : 1.5,
      }),
      svg("text", { y: 4.2, fill: faded ? palette.muted : palette.ink }, text),
    );
  return svg(
    "g",
    { "font-size": 12, "font-weight": 600, "text-anchor": "middle" },
    svg("path", {
      d: placed.map(leader).join(""),
      stroke: palette.ink,
      "stroke-opacity": 0.45,
      fill: "none",
    }),
    placed.map(pill),
  );
}
