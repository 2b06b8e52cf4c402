// Everything drawn over the points. It is SVG with no style sheet, so an export can copy it as it is.
import { ticks } from "d3-array";
import { svg } from "../dom.js";
import { clipped } from "../format.js";
import { drawLabels, placeLabels, textWidth } from "./labels.js";

const MOST_STACK_RINGS = 250;
const SMALLEST_RING = 8; // pixels
const POINTS_TO_AVOID = 3000;

export function createOverlay(panel, model) {
  let placement = {};

  // Labels are placed once for each scale and then slide with the map, so they hold still while panning.
  function labels(camera, { level, selection, colouring, palette }) {
    const key = [level, camera.scaleX, camera.scaleY].join();
    if (placement.key !== key) {
      const groups = model.groupsAt(level).filter((group) => group.anchor);
      const brief = groups.length > (camera.width < 500 ? 6 : 24);
      const anchored = groups
        .sort((a, b) => b.size - a.size)
        .map(({ id, anchor, short_outcome }) => ({
          id,
          text: brief
            ? String(id)
            : `${id} · ${short_outcome.replace(/^.*(?=: )/s, (name) => clipped(name, 14))}`,
          x: camera.toX(anchor[0]),
          y: camera.toY(anchor[1]),
        }));
      const points = Array.from(model.order.subarray(0, POINTS_TO_AVOID), (i) => [
        camera.pointX(i),
        camera.pointY(i),
      ]);
      placement = { key, camera, placed: placeLabels(anchored, points, camera) };
    }
    const shown = placement.placed
      .map((label) => ({
        ...label,
        x: label.x + camera.shiftX - placement.camera.shiftX,
        y: label.y + camera.shiftY - placement.camera.shiftY,
        style: colouring.byGroup ? label.id - 1 : null,
        faded: selection?.group !== undefined && selection.group !== label.id,
      }))
      .filter((label) => camera.sees(label.x, label.y));
    return drawLabels(shown, palette);
  }

  return (camera, state) => [
    stackRings(model, camera, state.palette),
    axes(panel, camera, state.palette),
    state.showLabels && labels(camera, state),
    state.focus && caseRings(state.focus, camera, state.palette),
    panel.stamp && stamp(panel.stamp, camera.width),
  ];
}

export const ring = (x, y, r) => `M${x - r},${y}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;

export function stamp(text, frameWidth) {
  const lines = textWidth(text) > frameWidth - 40 ? text.split(/(?<=,) /) : [text];
  const width = Math.max(...lines.map((line) => textWidth(line))) + 20;
  return svg(
    "g",
    {
      class: "stamp",
      transform: `translate(${frameWidth / 2},8)`,
      "font-size": 12,
      "font-weight": 600,
      "text-anchor": "middle",
    },
    svg("rect", {
      x: -width / 2,
      width,
      height: 8 + 16 * lines.length,
      rx: 6,
      fill: "#fff3d6",
      stroke: "#c98a00",
    }),
    lines.map((line, place) => svg("text", { y: 16 + 16 * place, fill: "#6b4300" }, line)),
  );
}

function axes(panel, { width, height, scaleX, scaleY, shiftX, shiftY, toX, toY }, palette) {
  const between = (from, to, shift, scale) =>
    ticks((from - shift) / scale, (to - shift) / scale, Math.max(2, Math.abs(to - from) / 130));
  const written = (value) => String(value).replace("-", "−");
  return svg(
    "g",
    {
      fill: palette.muted,
      "font-size": 11,
      "text-anchor": "middle",
      stroke: palette.surface,
      "stroke-width": 3,
      "paint-order": "stroke",
    },
    between(50, width - 20, shiftX, scaleX).map((value) =>
      svg("text", { x: toX(value), y: height - 24 }, written(value)),
    ),
    between(height - 44, 16, shiftY, scaleY).map((value) =>
      svg("text", { x: 26, y: toY(value) + 4, "text-anchor": "start" }, written(value)),
    ),
    svg("text", { x: width / 2, y: height - 8 }, panel.x.label),
    svg("text", { transform: `translate(16,${height / 2}) rotate(-90)` }, panel.y.label),
  );
}

function stackRings({ x, y, stacks }, camera, palette) {
  const rings = [];
  for (const { points, radius } of stacks.largestFirst) {
    const [left, top] = [camera.toX(x[points[0]]), camera.toY(y[points[0]])];
    if (radius * camera.radius < SMALLEST_RING || rings.length === MOST_STACK_RINGS) break;
    if (camera.sees(left, top)) rings.push(ring(left, top, radius * camera.radius));
  }
  return svg("path", {
    class: "stack-rings",
    d: rings.join(""),
    fill: "none",
    stroke: palette.muted,
    "stroke-opacity": 0.45,
    "stroke-width": 0.75,
  });
}

function caseRings({ point, neighbours }, camera, palette) {
  const [x, y] = [camera.pointX(point), camera.pointY(point)];
  const heaviest = neighbours[0]?.weight || 1;
  const neighbour = ({ point: other, weight }) => {
    const [toX, toY] = [camera.pointX(other), camera.pointY(other)];
    return [
      svg("path", {
        d: `M${x},${y}L${toX},${toY}`,
        "stroke-opacity": 0.3,
        "stroke-width": 0.5 + (1.5 * weight) / heaviest,
      }),
      svg("path", { class: "neighbour-ring", d: ring(toX, toY, camera.radius + 3), "stroke-width": 1.25 }),
    ];
  };
  return svg(
    "g",
    { fill: "none", stroke: palette.ink },
    neighbours.filter((each) => each.point >= 0).map(neighbour),
    svg("path", { d: ring(x, y, camera.radius + 6), stroke: palette.surface, "stroke-width": 6 }),
    svg("path", { d: ring(x, y, camera.radius + 6), "stroke-width": 3 }),
  );
}
