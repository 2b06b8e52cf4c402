import { svg } from "../../dom.js";

const SIDE = 100;

/** A drawing in a square of `size` pixels, as one SVG path: its strokes, or the server's `path` for them. */
export function thumbnail(drawing, size = 64) {
  return svg(
    "svg",
    { class: "thumbnail", width: size, height: size, viewBox: "-8 -8 116 116", "aria-hidden": "true" },
    svg("path", { d: typeof drawing === "string" ? drawing : fittedPath(drawing) }),
  );
}

function fittedPath(strokes) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const stroke of strokes)
    for (const [x, y] of stroke) {
      left = Math.min(left, x);
      right = Math.max(right, x);
      top = Math.min(top, y);
      bottom = Math.max(bottom, y);
    }
  const scale = SIDE / (Math.max(right - left, bottom - top) || 1);
  const place = (value, low, high) => Math.round(SIDE / 2 + (value - (low + high) / 2) * scale);
  let path = "";
  for (const stroke of strokes) {
    let last = "";
    for (const [x, y] of stroke) {
      const point = `${place(x, left, right)} ${place(y, top, bottom)}`;
      if (point !== last) path += last ? `L${point}` : `M${point}h0`;
      last = point;
    }
  }
  return path;
}
