// The feature chart: the figures' axes, marks and gestures, under a layer for the selection and the live point.
import { zoomIdentity } from "d3-zoom";
import { fill, h, onResize, svg } from "../../dom.js";
import { paint } from "../../figures/plot-marks.js";
import { describeDot, describeSpot, dotNear, legendItems } from "../../figures/plot-reading.js";
import { axes, cameraFor, MARGIN } from "../../figures/plot-scales.js";
import { attachGestures } from "../../map/gestures.js";
import { placeTooltip } from "../../map/tooltip.js";
import { createStore } from "../../store.js";
import { chartOverlay, spotOf } from "./chart-overlay.js";
import { chartTools } from "./chart-tools.js";
import { iconOf, studioPalette, trainingPlot } from "./looks.js";
import { followRegions, saveRegions } from "./regions.js";

const SPAN = [-0.05, 1.05]; // training rows lie between 0 and 1
const FADED = 0.3;
const MOST_ICONS = 600; // more than this hide one another, so small symbols are the default

export function chartView(studio, { channels, signal }) {
  const { state } = studio.store;
  const view = createStore({
    tool: "pan",
    equal: false,
    hidden: false,
    opacity: 0.85,
    marks: null,
    shaded: true,
    regions: null,
  });
  const [canvas, overlay, rulers] = [h("canvas"), svg("svg"), svg("svg", { class: "rulers" })];
  const [tooltip, legend, caption] = [h("div.tooltip", { hidden: true }), h("ul.legend"), h("p.hint")];
  const label =
    "Chart of the training drawings. Arrow keys pan, plus and minus zoom, and Enter selects the drawing nearest the centre.";
  const frame = h(
    "div.figure-frame",
    { tabindex: 0, role: "application", "aria-label": label },
    rulers,
    canvas,
    overlay,
    tooltip,
  );
  let [zoom, pending, plot, camera, pointer, outline] = [zoomIdentity, 0];
  const askForRegions = followRegions(studio, view, signal);
  const colours = () => studioPalette(channels.state.palette, state.model.labels);
  const marks = () => view.state.marks ?? (plot?.ids.length > MOST_ICONS ? "symbols" : "icons");

  function draw() {
    pending = 0;
    if (!plot || !frame.clientWidth) return;
    const { regions, equal, hidden, opacity } = view.state;
    const palette = colours();
    const emoji = marks() === "symbols" ? [] : state.model.labels.map(iconOf);
    camera = cameraFor([SPAN, SPAN], frame.clientWidth, frame.clientHeight, zoom, equal);
    fill(rulers, axes(plot, camera, {}));
    rulers.setAttribute("viewBox", `0 0 ${camera.width} ${camera.height}`);
    const look = {
      palette,
      emoji,
      hidden,
      tinted: marks() === "tinted",
      opacity: opacity * (state.padOpen ? FADED : 1),
    };
    paint(canvas, [...plot.marks, regions].filter(Boolean), camera, look);
    fill(legend, legendItems({ ...plot, emoji }, palette));
    frame.dataset.regions = regions ? [...regions.x, ...regions.y].join() : "";
    askForRegions(camera);
    annotate();
  }
  const schedule = () => (pending ||= requestAnimationFrame(draw));
  const near = (at) => dotNear(plot, at, camera, view.state.hidden)?.[1] ?? -1;

  function annotate() {
    if (!camera) return;
    const hovered = pointer ? near(pointer) : -1;
    fill(
      overlay,
      chartOverlay(state, camera, colours(), {
        hovered: plot.ids[hovered],
        outline,
      }),
    );
    const regions = { ...plot, marks: [view.state.regions].filter(Boolean) };
    const words =
      hovered >= 0
        ? describeDot(plot, plot.marks[0], hovered)
        : pointer && describeSpot(regions, camera.fromX(pointer[0]), camera.fromY(pointer[1]));
    tooltip.hidden = !words;
    if (!words) return;
    fill(tooltip, words);
    placeTooltip(tooltip, pointer, camera);
  }

  function pick(at) {
    if (!camera) return;
    const gap = (id) =>
      Math.hypot(
        ...spotOf(state, id, camera).map(
          (value, axis) => value - (at ?? [camera.width / 2, camera.height / 2])[axis],
        ),
      );
    const nearest = () => plot.ids.reduce((best, id) => (gap(id) < gap(best) ? id : best));
    const onSelected = at && state.rows.has(state.selected) && gap(state.selected) < 5;
    studio.select(onSelected ? null : at ? (plot.ids[near(at)] ?? null) : nearest(), { reveal: true });
  }

  const controls = attachGestures(frame, view, {
    pick,
    zoom(transform) {
      [zoom, pointer] = [transform, null];
      schedule();
    },
    hover: (at) => annotate((pointer = at)),
    trace: (points) => annotate((outline = view.state.tool === "box" && points)),
    lasso() {}, // one drawing is selected at a time
  });

  studio.store.watch(["model"], ({ model }) => {
    if (!model) return;
    const before = plot;
    plot = trainingPlot(model);
    if (before?.x.label !== plot.x.label || before.y.label !== plot.y.label) controls.reset();
    view.set({ shownMarks: marks(), hasIcons: model.labels.some(iconOf) });
    caption.textContent =
      model.chart.kind === "features"
        ? "Each mark is a training drawing. Features are scaled so that training drawings span 0 to 1. Regions show the guess at every place."
        : "A map of the training drawings: similar ones lie close. Regions only show the guess for the nearest drawing. For exact ones, choose just width and height.";
    schedule();
  });
  studio.store.watch(["selected"], ({ selected }) => {
    const [x, y] = (camera && spotOf(state, selected, camera)) ?? [];
    if (x < 0 || y < 0 || x > camera?.width || y > camera?.height)
      controls.panBy(camera.width / 2 - x, camera.height / 2 - y);
    annotate();
  });
  studio.store.watch(["guess", "scoredGuess"], annotate);
  studio.store.watch(["padOpen"], schedule);
  view.watch(["equal", "hidden", "opacity", "marks", "shaded", "regions"], schedule);
  channels.watch(["palette"], schedule);
  onResize(frame, signal, draw);

  const save = (side) => studio.attempt(() => saveRegions(state.model, camera, side, colours()));
  const margins = `padding:${MARGIN.top}px ${MARGIN.right}px ${MARGIN.bottom}px ${MARGIN.left}px`;
  return [h("div.figure-body", { style: margins }, frame), legend, chartTools(view, controls, save), caption];
}
