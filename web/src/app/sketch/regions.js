// Decision regions for just the part of the chart in view, so they sharpen as the reader zooms.
import { range } from "d3-array";
import { download } from "../../download.js";
import { inkOf } from "../../marks.js";
import { api } from "../api.js";
import { API, choiceOf, request, search } from "./studio.js";

const CELL_PIXELS = 3;
const MOST_CELLS = 400;
const SETTLE_MILLISECONDS = 150;

/** Returns a function to call with each new camera. It keeps `view`'s regions up to date. */
export function followRegions({ store }, view, signal) {
  let [asked, timer, lifetime] = ["", 0, new AbortController()];

  function cancel() {
    clearTimeout(timer);
    lifetime.abort();
    [asked, lifetime] = ["", new AbortController()];
  }
  function clear() {
    cancel();
    view.set({ regions: null });
  }
  store.watch(["model"], clear);
  view.watch(["shaded"], clear);
  signal.addEventListener("abort", cancel);

  async function load(viewport, query, { signal }) {
    try {
      const answer = await api(`${API}regions?${query}`, { signal });
      if (!signal.aborted) view.set({ regions: regionsMark(answer, viewport, store.state.model.labels) });
    } catch (error) {
      if (!signal.aborted) store.set({ problem: error.message });
    }
  }

  return (camera) => {
    if (!view.state.shaded) return;
    const cells = (pixels) => Math.min(Math.ceil(pixels / CELL_PIXELS), MOST_CELLS);
    const viewport = { ...inView(camera), width: cells(camera.width), height: cells(camera.height) };
    const query = String(search({ ...choiceOf(store.state.model), ...viewport }));
    if (query === asked) return;
    cancel();
    asked = query;
    timer = setTimeout(load, SETTLE_MILLISECONDS, viewport, query, lifetime);
  };
}

/** Downloads the part in view as a square picture in the chart's colours. */
export async function saveRegions(model, camera, side, palette) {
  const colours = model.labels.map((_, style) => inkOf(style, palette).slice(1)).join();
  const query = search({ ...choiceOf(model), ...inView(camera), width: side, height: side, colours });
  download("decision-regions.png", await (await request(`regions.png?${query}`)).blob());
}

function inView({ width, height, fromX, fromY }) {
  return { left: fromX(0), right: fromX(width), bottom: fromY(height), top: fromY(0) };
}

/** The server sends rows from the top, and a mark holds them from the bottom. */
function regionsMark({ cells, labels }, { width, height, left, right, bottom, top }, chartLabels) {
  const styleOf = labels.map((label) => chartLabels.indexOf(label));
  const rows = range(height - 1, -1, -1).flatMap((row) => cells.slice(row * width, (row + 1) * width));
  return {
    kind: "Regions",
    styles: rows.map((cell) => styleOf[cell]),
    x: [left, right],
    y: [bottom, top],
    columns: width,
  };
}
