// Decision regions for just the part of the chart in view, so they sharpen as the reader zooms.
import { range } from "d3-array";
import { api } from "../api.js";
import { API, choiceOf, search } from "./studio.js";

const CELL_PIXELS = 3;
const MOST_CELLS = 400;
const SETTLE_MILLISECONDS = 150;

/** Returns a function to call with each new camera. It keeps `view`'s regions up to date. */
export function followRegions({ store }, view, signal) {
  let [asked, timer, request] = ["", 0, new AbortController()];

  function cancel() {
    clearTimeout(timer);
    request.abort();
    [asked, request] = ["", new AbortController()];
  }
  function clear() {
    cancel();
    view.set({ regions: null });
  }
  store.watch(["model"], clear);
  view.watch(["shaded"], clear);
  signal.addEventListener("abort", cancel);

  async function load(query, { signal }) {
    try {
      const answer = await api(`${API}regions?${query}`, { signal });
      if (!signal.aborted) view.set({ regions: regionsMark(answer, store.state.model.labels) });
    } catch (error) {
      if (!signal.aborted) store.set({ problem: error.message });
    }
  }

  return ({ width, height, fromX, fromY }) => {
    if (!view.state.shaded || !view.state.hasRegions) return;
    const cells = (pixels) => Math.min(Math.ceil(pixels / CELL_PIXELS), MOST_CELLS);
    const box = { left: fromX(0), right: fromX(width), bottom: fromY(height), top: fromY(0) };
    const query = String(
      search({ ...choiceOf(store.state.model), ...box, width: cells(width), height: cells(height) }),
    );
    if (query === asked) return;
    cancel();
    asked = query;
    timer = setTimeout(load, SETTLE_MILLISECONDS, query, request);
  };
}

/** The server sends rows from the top, and a mark holds them from the bottom. */
function regionsMark({ cells, labels, width, height, left, right, bottom, top }, chartLabels) {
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
