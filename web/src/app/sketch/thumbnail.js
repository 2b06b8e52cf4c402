import { svg } from "../../dom.js";

/** A drawing fitted to a square of `size` pixels, as one SVG path. */
export function thumbnail(strokes, size = 64) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const stroke of strokes)
    for (const [x, y] of stroke) {
      left = Math.min(left, x);
      right = Math.max(right, x);
      top = Math.min(top, y);
      bottom = Math.max(bottom, y);
    }
  // Whole half pixels are as fine as a screen shows, and points that fall together are written once.
  const side = 2 * size;
  const scale = (0.84 * side) / (Math.max(right - left, bottom - top) || 1);
  const place = (value, low, high) => Math.round(side / 2 + (value - (low + high) / 2) * scale);
  let path = "";
  for (const stroke of strokes) {
    let last = "";
    for (const [x, y] of stroke) {
      const point = `${place(x, left, right)} ${place(y, top, bottom)}`;
      if (point !== last) path += last ? `L${point}` : `M${point}h0`;
      last = point;
    }
  }
  return svg(
    "svg",
    { class: "thumbnail", width: size, height: size, viewBox: `0 0 ${side} ${side}`, "aria-hidden": "true" },
    svg("path", { d: path }),
  );
}
