import { h } from "../../dom.js";
import { iconButton } from "../../icons.js";

const MARKS = { symbols: "Symbols", icons: "Icons", tinted: "Tinted icons" };

export function chartTools(view, { zoomBy, reset }) {
  const { state } = view;
  const switches = [
    ["box", "Zoom to a box", () => state.tool === "box", (on) => ({ tool: on ? "box" : "pan" })],
    ["equal", "Equal units on both axes", () => state.equal, (equal) => ({ equal })],
    ["hide", "Hide the drawings", () => state.hidden, (hidden) => ({ hidden })],
  ].map(([name, label, isOn, changes]) => {
    const button = iconButton(name, label, () => view.set(changes(!isOn())));
    view.watch(["tool", "equal", "hidden"], () => button.setAttribute("aria-pressed", isOn()));
    return button;
  });
  const opacity = h("input", {
    type: "range",
    min: 0.05,
    max: 1,
    step: 0.05,
    value: state.opacity,
    "aria-label": "Opacity",
    title: "Opacity",
    oninput: () => view.set({ opacity: opacity.valueAsNumber }),
  });
  const marks = h(
    "select",
    { "aria-label": "Marks", onchange: () => view.set({ marks: marks.value }) },
    Object.entries(MARKS).map(([value, text]) => h("option", { value }, text)),
  );
  const regions = h(
    "button",
    { type: "button", onclick: () => view.set({ shaded: !state.shaded }) },
    "Regions",
  );
  view.watch(["shownMarks"], ({ shownMarks }) => (marks.value = shownMarks ?? "icons"));
  view.watch(["shaded", "hasRegions"], ({ shaded, hasRegions }) => {
    regions.hidden = !hasRegions;
    regions.setAttribute("aria-pressed", shaded);
  });
  return h(
    "div.figure-tools",
    iconButton("plus", "Zoom in", () => zoomBy(2)),
    iconButton("minus", "Zoom out", () => zoomBy(0.5)),
    iconButton("reset", "Reset the view", reset),
    [switches, opacity, marks, regions],
  );
}
