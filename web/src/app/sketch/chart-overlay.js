// What is drawn over the chart's marks: the selected drawing, and the one on the pad with its neighbours.
import { svg } from "../../dom.js";
import { inkOf, symbolOf, SYMBOLS } from "../../marks.js";
import { iconOf } from "./looks.js";

const BADGE = 14;

/** Where a drawing lies on screen, or null if the model leaves it out. */
export function spotOf({ model, rows }, id, { toX, toY }) {
  return rows.has(id) ? [toX(model.points.x[rows.get(id)]), toY(model.points.y[rows.get(id)])] : null;
}

export function chartOverlay(state, camera, palette, { hovered, outline }) {
  const { model, rows, selected, scoredGuess, guess, padOpen } = state;
  const spot = (id) => spotOf(state, id, camera);
  const ring = ([cx, cy]) => svg("circle", { cx, cy, r: 6 });

  function badge(name, at, label) {
    const style = model.labels.indexOf(label);
    const symbol = {
      d: SYMBOLS[symbolOf(style)],
      transform: "scale(6)",
      style: `fill:${inkOf(style, palette)}`,
    };
    const face =
      label === null
        ? svg("text", { class: "unknown" }, "?")
        : iconOf(label)
          ? svg("text", iconOf(label))
          : svg("path", symbol);
    return svg(
      "g",
      { class: `chart-badge ${name}`, transform: `translate(${at})` },
      svg("circle", { r: BADGE }),
      face,
    );
  }

  function toNeighbours([x1, y1], { nearest }) {
    const ends = nearest.map(({ id }) => spot(id)).filter(Boolean);
    return [ends.map(([x2, y2]) => svg("line", { class: "to-neighbour", x1, y1, x2, y2 })), ends.map(ring)];
  }

  function livePoint() {
    const at = [camera.toX(guess.point[0]), camera.toY(guess.point[1])];
    return [toNeighbours(at, guess), badge("moving", at, guess.sure ? guess.label : null)];
  }

  return [
    rows.has(hovered) && ring(spot(hovered)),
    !padOpen && scoredGuess && rows.has(selected) && toNeighbours(spot(selected), scoredGuess),
    rows.has(selected) &&
      badge("chosen", spot(selected), model.labels[model.points.label[rows.get(selected)]]),
    padOpen && guess?.point && livePoint(),
    outline && svg("path", { d: `M${outline.join("L")}Z` }),
  ];
}
