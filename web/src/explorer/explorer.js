// The map, its subgroups, its rows and the open case, linked through one model.
import { h } from "../dom.js";
import { groupList } from "./group-list.js";
import { inspector } from "./inspector.js";
import { mapCard } from "./map-card.js";
import { createModel } from "./model.js";
import { rowTable } from "./row-table.js";
import { shareSelection } from "./shared-selection.js";

export async function explorer(panel, { request, channels, signal }) {
  const model = createModel(panel, await request("points"), request);
  channels.watch(["palette"], ({ palette }) => model.store.set({ palette }));
  const element = h(
    "div.explorer",
    { onkeydown: (event) => event.key === "Escape" && model.clear() },
    mapCard(panel, model, signal),
    groupList(panel, model),
    inspector(panel, model),
    rowTable(panel, model),
  );
  // Subgroups and classes share one set of symbols, so only one of them wears it at a time.
  model.store.watch(["colouring"], ({ colouring }) => (element.dataset.byGroup = colouring.byGroup));
  shareSelection(model, channels);
  return element;
}
