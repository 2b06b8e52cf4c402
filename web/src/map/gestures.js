// Mouse, touch and keyboard on the map, turned into what the reader meant.
import { pointer, select } from "d3-selection";
import { zoom, zoomIdentity, zoomTransform } from "d3-zoom";

const DEEPEST = 100_000;
const CLICK_SLACK = 5;
const KEY_STEP = 60;

/** `on` has zoom(transform), hover(at), pick(at, byTouch), trace(outline) and lasso(outline). */
export function attachGestures(frame, store, on) {
  const toolFor = (event) => (event.shiftKey ? "lasso" : store.state.tool);
  const behaviour = zoom()
    .scaleExtent([0.25, DEEPEST])
    .clickDistance(CLICK_SLACK)
    .touchable(true)
    .filter((event) => event.type === "wheel" || (!event.button && toolFor(event) === "pan"))
    .on("zoom", (event) => on.zoom(event.transform));
  const target = select(frame).call(behaviour).on("dblclick.zoom", null);
  const controls = {
    zoomBy: (factor) => behaviour.scaleBy(target, factor),
    reset: () => behaviour.transform(target, zoomIdentity),
    panBy: (dx, dy) =>
      behaviour.translateBy(target, dx / zoomTransform(frame).k, dy / zoomTransform(frame).k),
  };

  function zoomToBox([[x0, y0], , [x1, y1]]) {
    const [width, height] = [frame.clientWidth, frame.clientHeight];
    controls.panBy((width - x0 - x1) / 2, (height - y0 - y1) / 2);
    controls.zoomBy(Math.min(width / Math.abs(x1 - x0), height / Math.abs(y1 - y0)));
    store.set({ tool: "pan" });
  }

  let drag = null;
  const listen = (type, listener) => frame.addEventListener(type, listener);
  listen("pointerdown", (event) => {
    if (event.button) return;
    if (!event.isPrimary) return cancel();
    const start = pointer(event, frame);
    drag = { tool: toolFor(event), start, outline: [start], moved: false };
    if (drag.tool !== "pan") frame.setPointerCapture(event.pointerId);
    frame.focus({ preventScroll: true });
  });
  listen("pointermove", (event) => {
    const [x, y] = pointer(event, frame);
    if (!drag) return event.pointerType !== "touch" && !event.buttons && on.hover([x, y]);
    const [x0, y0] = drag.start;
    drag.moved ||= Math.hypot(x - x0, y - y0) > CLICK_SLACK;
    if (drag.tool === "pan" || !drag.moved) return;
    const [lastX, lastY] = drag.outline.at(-1);
    if (drag.tool === "box")
      drag.outline = [[x0, y0], [x, y0], [x, y], [x0, y]]; // prettier-ignore
    else if (Math.hypot(x - lastX, y - lastY) > 3) drag.outline.push([x, y]);
    on.trace(drag.outline);
  });
  listen("pointerup", (event) => {
    if (!drag) return;
    const { tool, moved, start, outline } = drag;
    cancel();
    if (!moved) on.pick(start, event.pointerType === "touch");
    else if (tool === "lasso") on.lasso(outline);
    else if (tool === "box") zoomToBox(outline);
  });
  listen("pointercancel", cancel);
  listen("pointerleave", () => {
    if (drag?.tool === "pan") cancel();
    on.hover(null);
  });

  function cancel() {
    drag = null;
    on.trace(null);
  }

  const keys = {
    ArrowLeft: () => controls.panBy(KEY_STEP, 0),
    ArrowRight: () => controls.panBy(-KEY_STEP, 0),
    ArrowUp: () => controls.panBy(0, KEY_STEP),
    ArrowDown: () => controls.panBy(0, -KEY_STEP),
    "+": () => controls.zoomBy(1.5),
    "=": () => controls.zoomBy(1.5),
    "-": () => controls.zoomBy(1 / 1.5),
    0: controls.reset,
    Enter: () => on.pick(null),
  };
  listen("keydown", (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  });
  return controls;
}
