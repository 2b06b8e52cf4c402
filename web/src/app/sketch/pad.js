import { h } from "../../dom.js";

const SIDE = 400;
const INK_WIDTH = 3;

/**
 * A pad for mouse, touch and pen. A stroke is a list of whole [x, y] from 0 to 400, y downwards.
 * `onChange(strokes)` follows every change by the user; `reset` and `overlay` are silent. `buttons` go beside Undo.
 */
export function createPad({ onChange = () => {}, signal, buttons = [] } = {}) {
  const density = Math.max(2, Math.ceil(devicePixelRatio));
  const canvas = h("canvas", {
    width: SIDE * density,
    height: SIDE * density,
    role: "img",
    "aria-label": "Drawing pad",
  });
  const undoButton = h("button", { type: "button", onclick: () => change(gestures.slice(0, -1)) }, "Undo");
  const clearButton = h("button", { type: "button", onclick: () => change([]) }, "Clear");
  const element = h("div.pad", canvas, h("div.actions", undoButton, clearButton, buttons));
  const context = canvas.getContext("2d");
  // One press makes several strokes if it leaves the pad and returns. Undo takes them back together.
  let gestures = [];
  let pointer = null;
  let outline = null;

  const strokes = () => gestures.flat().map((stroke) => [...stroke]);

  function paint() {
    context.setTransform(density, 0, 0, density, 0, 0);
    context.lineCap = context.lineJoin = "round";
    context.fillStyle = "#fff";
    context.fillRect(0, 0, SIDE, SIDE);
    if (outline?.length && gestures.length) trace(context, [...outline, outline[0]], "#d9480f", 1.5);
    for (const stroke of gestures.flat()) trace(context, stroke, "#000", INK_WIDTH);
    undoButton.disabled = clearButton.disabled = gestures.length === 0;
  }

  function show(next) {
    gestures = next;
    pointer = outline = null;
    paint();
  }

  function change(next) {
    show(next);
    onChange(strokes());
  }

  function locate({ clientX, clientY }) {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return [((clientX - left) * SIDE) / width, ((clientY - top) * SIDE) / height];
  }

  function press(event) {
    if (pointer || event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    const at = locate(event).map((value) => Math.min(Math.max(value, 0), SIDE));
    pointer = { id: event.pointerId, at };
    gestures.push([[at.map(Math.round)]]);
    paint();
    onChange(strokes());
  }

  function move(event) {
    if (event.pointerId !== pointer?.id) return;
    const from = pointer.at;
    pointer.at = locate(event);
    const visible = clip(from, pointer.at);
    if (!visible) return;
    const gesture = gestures.at(-1);
    if (from.some((value) => value < 0 || value > SIDE)) gesture.push([visible[0]]);
    else if (String(visible[1]) === String(gesture.at(-1).at(-1))) return;
    gesture.at(-1).push(visible[1]);
    paint();
    onChange(strokes());
  }

  function release(event) {
    if (event.pointerId === pointer?.id) pointer = null;
  }

  // Despite touch-action, Chromium takes a quick stroke for a fling, and spends the next tap on stopping it.
  canvas.addEventListener("touchstart", (event) => event.preventDefault(), { signal, passive: false });
  canvas.addEventListener("pointerdown", press, { signal });
  canvas.addEventListener("pointermove", move, { signal });
  for (const name of ["pointerup", "pointercancel", "lostpointercapture"])
    canvas.addEventListener(name, release, { signal });
  paint();

  return {
    element,
    strokes,
    /** Empties the pad, or puts earlier strokes back on it. */
    reset: (earlier = []) => show(earlier.map((stroke) => [stroke])),
    /** Outlines a polygon of [x, y] corners beneath the ink; null removes it. */
    overlay(corners) {
      outline = corners;
      paint();
    },
  };
}

function trace(context, points, colour, width) {
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.beginPath();
  // Browsers disagree about a line of no length, and a tap has to leave a dot.
  context.moveTo(points[0][0] - 0.01, points[0][1]);
  for (const [x, y] of points) context.lineTo(x, y);
  context.stroke();
}

/** The ends of the part of a segment that lies on the pad (Liang and Barsky), or null. */
function clip(from, to) {
  let [enter, leave] = [0, 1];
  for (const axis of [0, 1]) {
    const step = to[axis] - from[axis];
    if (step === 0) {
      if (from[axis] < 0 || from[axis] > SIDE) return null;
      continue;
    }
    const crossings = [-from[axis] / step, (SIDE - from[axis]) / step];
    enter = Math.max(enter, Math.min(...crossings));
    leave = Math.min(leave, Math.max(...crossings));
  }
  const pointAt = (share) => from.map((start, axis) => Math.round(start + share * (to[axis] - start)));
  return enter <= leave ? [pointAt(enter), pointAt(leave)] : null;
}
