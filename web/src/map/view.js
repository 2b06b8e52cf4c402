// The live map: a canvas of points under an SVG overlay.
import { zoomIdentity } from "d3-zoom";
import { fill, h, onResize, svg } from "../dom.js";
import { cameraFor } from "./camera.js";
import { attachGestures } from "./gestures.js";
import { createOverlay, ring } from "./overlay.js";
import { insideOutline, nearestPoint } from "./picking.js";
import { createRaster } from "./raster.js";
import { createTooltip } from "./tooltip.js";

const FRAME_BUDGET = 9; // milliseconds

export function mapView(panel, model, signal) {
  const { store } = model;
  const canvas = h("canvas");
  const [overlayLayer, hoverRing, traced] = [
    svg("g"),
    svg("path", { class: "hover" }),
    svg("path", { class: "trace" }),
  ];
  const layers = svg("svg", { "aria-hidden": "true" }, overlayLayer, hoverRing, traced);
  const tooltip = createTooltip(model);
  const frame = h(
    "div.map-frame",
    {
      tabindex: 0,
      role: "application",
      "aria-label":
        "Map. Arrow keys pan, plus and minus zoom, 0 resets, and Enter opens the row nearest the centre.",
    },
    canvas,
    layers,
    tooltip.element,
  );
  const [project, paint, overlay] = [
    cameraFor(model),
    createRaster(canvas, model),
    createOverlay(panel, model),
  ];
  let [zoom, camera, painted, scheduled, settling] = [zoomIdentity, null, null, false, 0];

  function draw() {
    scheduled = false;
    if (!frame.clientWidth) return;
    camera = project(frame.clientWidth, frame.clientHeight, zoom, store.state.equalAxes);
    layers.setAttribute("viewBox", `0 0 ${camera.width} ${camera.height}`);
    clearTimeout(settling);
    // When painting is too slow for every frame, the last picture slides along and is refreshed now and then.
    if (painted && painted.cost > FRAME_BUDGET && performance.now() - painted.at < 8 * painted.cost) {
      const k = camera.scaleX / painted.camera.scaleX;
      const [dx, dy] = [camera.shiftX - k * painted.camera.shiftX, camera.shiftY - k * painted.camera.shiftY];
      canvas.style.transform = `translate(${dx}px,${dy}px) scale(${k})`;
      settling = setTimeout(repaint, 100);
    } else {
      const start = performance.now();
      paint(camera, store.state, Math.min(devicePixelRatio, 3));
      canvas.style.transform = "";
      painted = { camera, at: performance.now(), cost: performance.now() - start };
    }
    fill(overlayLayer, overlay(camera, store.state));
  }

  function schedule() {
    if (!scheduled) requestAnimationFrame(draw);
    scheduled = true;
  }

  function repaint() {
    painted = null;
    schedule();
  }

  function hover(at) {
    const point = at && camera ? nearestPoint(model, camera, at, camera.radius + 8) : -1;
    highlight(point);
    tooltip.show(point, at, camera);
  }

  function highlight(point) {
    const shown = point >= 0 && camera;
    hoverRing.setAttribute(
      "d",
      shown ? ring(camera.pointX(point), camera.pointY(point), camera.radius + 3.5) : "",
    );
  }

  const controls = attachGestures(frame, store, {
    hover,
    zoom(transform) {
      zoom = transform;
      hover(null);
      schedule();
    },
    pick(at, byTouch) {
      const reach = at ? camera.radius + (byTouch ? 18 : 8) : Infinity;
      const point = nearestPoint(model, camera, at ?? [camera.width / 2, camera.height / 2], reach);
      if (point < 0) model.clear();
      else model.openCase(point === store.state.focus?.point ? -1 : point);
    },
    trace: (outline) => traced.setAttribute("d", outline ? `M${outline.join("L")}Z` : ""),
    lasso: (outline) => model.select("Lasso selection", insideOutline(model, camera, outline)),
  });

  store.watch(["colouring", "selection", "opacity", "equalAxes", "level"], repaint);
  store.watch(["showLabels"], schedule);
  store.watch(["tool"], ({ tool }) => (frame.dataset.tool = tool));
  store.watch(["hovered"], ({ hovered }) => highlight(hovered));
  store.watch(["focus"], ({ focus }) => {
    const [x, y] = focus && camera ? [camera.pointX(focus.point), camera.pointY(focus.point)] : [0, 0];
    if (camera && !camera.sees(x, y)) controls.panBy(camera.width / 2 - x, camera.height / 2 - y);
    schedule();
  });
  const drawNow = () => {
    painted = null;
    draw();
  };
  store.watch(["palette"], drawNow); // printing changes the palette, and waits for no frame
  onResize(frame, signal, drawNow);
  return { frame, controls, snapshot: () => ({ camera, overlay }) };
}
