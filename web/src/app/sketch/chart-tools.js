import { h } from "../../dom.js";
import { downloadButton, iconButton } from "../../icons.js";

const MARKS = { symbols: "Symbols", icons: "Icons", tinted: "Tinted icons" };
const SIDES = [100, 500, 1000, 2000, 5000];

export function chartTools(view, { zoomBy, reset }, saveRegions) {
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
  const side = h(
    "select",
    { "aria-label": "Size of the picture" },
    SIDES.map((value) => h("option", { value, selected: value === 1000 }, `${value} px`)),
  );
  const status = h("span.hint", { role: "status" });
  const save = downloadButton("PNG", async () => {
    [save.disabled, status.textContent] = [true, "Drawing the regions…"];
    await saveRegions(Number(side.value));
    [save.disabled, status.textContent] = [false, ""];
  });
  save.setAttribute("aria-label", "Save the regions as PNG");
  view.watch(["shownMarks", "hasIcons"], ({ shownMarks, hasIcons }) => {
    Object.assign(marks, { value: shownMarks ?? "icons", hidden: !hasIcons });
  });
  view.watch(["shaded"], ({ shaded }) => regions.setAttribute("aria-pressed", shaded));
  return h(
    "div.figure-tools",
    iconButton("plus", "Zoom in", () => zoomBy(2)),
    iconButton("minus", "Zoom out", () => zoomBy(0.5)),
    iconButton("reset", "Reset the view", reset),
    [switches, opacity, marks, h("span.region-tools", regions, side, save, status)],
  );
}
