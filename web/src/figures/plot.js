// A live plot. A player hands it each frame's record, and the reader's zoom and choices stay.
import { range } from "d3-array";
import { zoomIdentity } from "d3-zoom";
import { fill, h, onResize, svg } from "../dom.js";
import { counted } from "../format.js";
import { iconButton } from "../icons.js";
import { attachGestures } from "../map/gestures.js";
import { placeTooltip } from "../map/tooltip.js";
import { createStore } from "../store.js";
import { isSample, paint, radiusOf } from "./plot-marks.js";
import { describeDot, describeSpot, dotNear, legendItems } from "./plot-reading.js";
import { axes, cameraFor, isWhole, MARGIN, spanOf } from "./plot-scales.js";

const GLIDE_MILLISECONDS = 280;

export const plot = (record, context) => livePlot([record], context).elements;

/** `family` is every record that this plot may show; the axes hold them all. */
export function livePlot(family, { channels, signal }) {
  let [record, marks, zoom, camera, pointer, outline, selected] = [family[0], family[0].marks, zoomIdentity];
  let [pending, gliding] = [0, 0];
  const spans = [spanOf(family, "x"), spanOf(family, "y")];
  const counts = { x: isWhole(family, "x"), y: isWhole(family, "y") };
  const store = createStore({ tool: "pan", equal: record.equal, hidden: false, opacity: 0.9 });
  const [canvas, overlay, rulers] = [h("canvas"), svg("svg"), svg("svg", { class: "rulers" })];
  const tooltip = h("div.tooltip", { hidden: true });
  const frame = h("div.figure-frame", { tabindex: 0, role: "img" }, rulers, canvas, overlay, tooltip);
  const margins = `padding:${MARGIN.top}px ${MARGIN.right}px ${MARGIN.bottom}px ${MARGIN.left}px`;
  const body = h("div.figure-body", { style: margins }, frame);
  if (record.height) frame.style.height = `${record.height}px`;
  const [legend, status] = [h("ul.legend"), h("span.hint", { role: "status" })];

  // The wheel scrolls the page until the plot is clicked, and so does one finger until it is zoomed.
  const passOnlyIf = (type, wanted) =>
    body.addEventListener(type, (event) => wanted(event) || event.stopPropagation(), {
      capture: true,
      passive: true,
    });
  passOnlyIf("wheel", (event) => event.ctrlKey || frame.matches(":focus"));
  passOnlyIf("touchmove", (event) => event.touches.length > 1 || zoom.k !== 1);

  const controls = attachGestures(frame, store, {
    zoom(transform) {
      [zoom, pointer] = [transform, null];
      pending ||= requestAnimationFrame(draw);
    },
    hover: (at) => annotate((pointer = at)),
    trace: (points) => annotate((outline = points)),
    pick(at) {
      const dot = at && dotNear(record, at, camera, store.state.hidden);
      selected = dot ? [dot] : null;
      annotate();
    },
    lasso(points) {
      const [path, context] = [new Path2D(`M${points.join("L")}Z`), canvas.getContext("2d")];
      const inside = ({ x, y }, i) => context.isPointInPath(path, camera.toX(x[i]), camera.toY(y[i]));
      selected = marks.flatMap((mark, place) =>
        range(isSample(mark) ? mark.x.length : 0)
          .filter((i) => inside(mark, i))
          .map((i) => [place, i]),
      );
      annotate();
    },
  });

  function draw() {
    pending = 0;
    if (!frame.clientWidth || !frame.clientHeight) return;
    const { palette } = channels.state;
    camera = cameraFor(spans, frame.clientWidth, frame.clientHeight, zoom, store.state.equal);
    fill(rulers, axes(record, camera, counts));
    rulers.setAttribute("viewBox", `0 0 ${camera.width} ${camera.height}`);
    paint(canvas, marks, camera, { ...store.state, palette, emoji: record.emoji, tinted: record.tinted });
    annotate();
  }

  function annotate() {
    if (!camera) return;
    const spot = ([place, i]) => [camera.toX(marks[place].x[i]), camera.toY(marks[place].y[i])];
    const hovered = pointer && dotNear(record, pointer, camera, store.state.hidden);
    const chosen = (selected ?? []).filter(
      ([place, i]) => marks[place]?.kind === "Dots" && Number.isFinite(marks[place].x[i] + marks[place].y[i]),
    );
    const ring = (dot) => {
      const [cx, cy] = spot(dot);
      return svg("circle", { cx, cy, r: 1.3 * radiusOf(marks[dot[0]], dot[1]) + 3 });
    };
    fill(
      overlay,
      [...chosen, hovered].filter(Boolean).map(ring),
      outline && svg("path", { d: `M${outline.join("L")}Z` }),
    );
    status.textContent = chosen.length ? `${counted(chosen.length, "point")} selected` : "";
    const dot = hovered || (chosen.length === 1 && chosen[0]);
    const words = dot
      ? describeDot(record, record.marks[dot[0]], dot[1])
      : pointer && describeSpot(record, camera.fromX(pointer[0]), camera.fromY(pointer[1]));
    const at = dot ? spot(dot) : pointer;
    tooltip.hidden = !words || at[0] < 0 || at[1] < 0 || at[0] > camera.width || at[1] > camera.height;
    if (tooltip.hidden) return;
    fill(tooltip, words);
    placeTooltip(tooltip, at, camera);
  }

  function show(next, glide = false) {
    const [before, start] = [marks, performance.now()];
    record = next;
    frame.setAttribute(
      "aria-label",
      `${record.title || "Plot"}: ${record.y.label} against ${record.x.label}`,
    );
    fill(legend, legendItems(record, channels.state.palette));
    cancelAnimationFrame(gliding);
    const moves = glide && next.marks.some((mark) => mark.shape === "centre");
    (function advance() {
      const share = moves ? (performance.now() - start) / GLIDE_MILLISECONDS : 1;
      marks = share < 1 ? between(before, record.marks, share) : record.marks;
      draw();
      if (share < 1) gliding = requestAnimationFrame(advance);
    })();
  }

  const hasSamples = family.some((each) => each.marks.some((mark) => isSample(mark) && mark.x.length > 1));
  const tools = h("div.figure-tools", toolButtons(store, controls, hasSamples), status);
  store.watch(["equal", "hidden", "opacity"], draw);
  channels.watch(["palette"], () => show(record));
  onResize(frame, signal, draw);
  return { elements: [body, legend, tools], show };
}

/** Centres part of the way to their next places; everything else is already there. */
function between(before, after, share) {
  const eased = 1 - (1 - share) ** 3;
  const from = before.findLast((mark) => mark.shape === "centre");
  const to = after.findLast((mark) => mark.shape === "centre");
  if (from?.x.length !== to.x.length) return after;
  const mix = (axis) => Float64Array.from(to[axis], (end, i) => end + (from[axis][i] - end) * (1 - eased));
  return after.map((mark) => (mark === to ? { ...to, x: mix("x"), y: mix("y") } : mark));
}

function toolButtons(store, controls, hasSamples) {
  function toggle(name, label, key, on = true, off = false) {
    const button = iconButton(name, label, () => store.set({ [key]: store.state[key] === on ? off : on }));
    store.watch([key], (state) => button.setAttribute("aria-pressed", state[key] === on));
    return button;
  }
  const oninput = (event) => store.set({ opacity: event.target.valueAsNumber });
  const slider = { type: "range", min: 0.05, max: 1, step: 0.05, value: store.state.opacity, oninput };
  return [
    iconButton("plus", "Zoom in", () => controls.zoomBy(2)),
    iconButton("minus", "Zoom out", () => controls.zoomBy(0.5)),
    toggle("box", "Zoom to a box", "tool", "box", "pan"),
    iconButton("reset", "Reset the view", controls.reset),
    toggle("equal", "Equal units on both axes", "equal"),
    hasSamples && toggle("hide", "Hide the samples", "hidden"),
    hasSamples &&
      h("input", { ...slider, "aria-label": "Opacity of the samples", title: "Opacity of the samples" }),
  ];
}
