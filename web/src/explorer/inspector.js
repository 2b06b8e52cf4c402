// Shows the open case, or else the selection, or else how to read the map.
import { fill, h } from "../dom.js";
import { counted } from "../format.js";
import { icon } from "../icons.js";
import { casePanel } from "./case-panel.js";
import { selectionPanel } from "./selection-panel.js";

export function inspector(panel, model) {
  const element = h("div.inspector", {
    tabindex: -1,
    role: "region",
    "aria-label": "Details",
    "aria-live": "polite",
  });
  model.store.watch(["focus", "selection", "level"], ({ focus, selection }) => {
    const hadFocus = element.matches(":focus-within");
    element.dataset.showing = focus ? "case" : selection ? "selection" : "guide";
    fill(
      element,
      focus
        ? casePanel(model, focus)
        : selection
          ? selectionPanel(panel, model, selection)
          : guide(panel, model),
    );
    if (focus && element.getBoundingClientRect().bottom < 200) element.scrollIntoView();
    if (hadFocus) element.focus({ preventScroll: true });
  });
  return element;
}

function guide(panel, model) {
  const flagged = (flag) => {
    const includes = (point) => flag.values[point] >= 0;
    const rows = flag.values.filter((level) => level >= 0).length;
    const onclick = () => model.select(`${flag.name} rows`, includes);
    return (
      rows > 0 &&
      h(
        "div.actions",
        h("button", { type: "button", onclick }, `Show ${counted(rows, `${flag.name.toLowerCase()} row`)}`),
      )
    );
  };
  const tip = (name, action, effect) => h("li", icon(name), h("span", h("b", action), effect));
  return [
    h("div.card-head", h("h3", "Reading the map")),
    h(
      "div.inspector-body",
      h("p", panel.guide[0]),
      h(
        "ul.tips",
        tip("pick", "Click a mark", " for its prediction and the similar rows behind it."),
        tip("lasso", "Lasso some rows", " (or hold Shift and drag) to see how they differ, and export them."),
        tip("pan", "Drag to pan.", " Scroll or pinch to zoom."),
      ),
      model.stacks.largestFirst.length > 0 &&
        h("p.hint", "Rows that share one position are fanned out, inside a thin ring when there is room."),
      panel.guide.slice(1).map((text) => h("p.hint", text)),
      model.flags.map(flagged),
    ),
  ];
}
