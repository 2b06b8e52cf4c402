// What a plot says in words: its legend, and the dot or region under the pointer.
import { h } from "../dom.js";
import { number } from "../format.js";
import { inkOf, swatch } from "../marks.js";
import { HAS_EMOJI } from "./emoji.js";
import { isSample, radiusOf, regionAt, valueAt } from "./plot-marks.js";

export function legendItems({ legend, marks, emoji }, palette) {
  const dotted = new Set(
    marks.filter(isSample).flatMap(({ styles }) => (styles.length ? [...new Set(styles)] : styles)),
  );
  return legend.map(([name, style]) => {
    const colour = inkOf(style, palette);
    const stroke = !dotted.has(style) && marks.find((mark) => mark.kind === "Stroke" && mark.style === style);
    const key = stroke
      ? h("i.stroke", { style: `border-top:2px ${stroke.dashed ? "dashed" : "solid"} ${colour}` })
      : swatch(style, colour);
    return h("li", key, HAS_EMOJI && emoji[style] && h("span", emoji[style]), name);
  });
}

/** The nearest dot within reach, as [the mark's place, the dot's place], or null. */
export function dotNear({ marks }, [left, top], camera, samplesHidden) {
  let [best, nearest] = [null, 12];
  marks.forEach((mark, place) => {
    if (mark.kind !== "Dots" || mark.shape === "ring" || (samplesHidden && isSample(mark))) return;
    for (let i = 0; i < mark.x.length; i++) {
      const gap = Math.hypot(camera.toX(mark.x[i]) - left, camera.toY(mark.y[i]) - top) - radiusOf(mark, i);
      if (gap <= nearest) [best, nearest] = [[place, i], gap];
    }
  });
  return best;
}

export function describeDot(plot, mark, place) {
  const kind = { centre: "Centre" }[mark.shape];
  const heading = [mark.labels[place] || kind, nameOf(plot, valueAt(mark.styles, place))];
  return describe(plot, [...new Set(heading)].filter(Boolean).join(" · "), mark.x[place], mark.y[place]);
}

export function describeSpot(plot, x, y) {
  const styles = plot.marks.filter((mark) => mark.kind === "Regions").map((mark) => regionAt(mark, x, y));
  const name = nameOf(plot, styles.at(-1));
  return name ? describe(plot, `Region of ${name}`, x, y) : null;
}

const nameOf = ({ legend }, style) => legend.find((entry) => entry[1] === style)?.[0];

function describe(plot, heading, x, y) {
  const line = (axis, value) => [h("dt", axis.label), h("dd", number(value, 5))];
  return [heading && h("b", heading), h("dl", line(plot.x, x), !plot.lanes?.length && line(plot.y, y))];
}
