// The map with its tools, legend and display settings.
import { range } from "d3-array";
import { fill, h } from "../dom.js";
import { clipped, count } from "../format.js";
import { downloadButton, iconButton } from "../icons.js";
import { exportPng, exportSvg } from "../map/export.js";
import { mapView } from "../map/view.js";
import { RAMP_START, RAMP_STEPS, swatch } from "../marks.js";

const TOOLS = { pan: "Pan", lasso: "Lasso", box: "Box zoom" };

export function mapCard(panel, model, signal) {
  const { store } = model;
  const { frame, controls, snapshot } = mapView(panel, model, signal);
  const tool = ([name, label]) => {
    const button = iconButton(name, label, () => store.set({ tool: name }));
    store.watch(["tool"], (state) => button.setAttribute("aria-pressed", state.tool === name));
    return button;
  };
  const toggle = (key, label) => {
    const onchange = (event) => store.set({ [key]: event.target.checked });
    return h("label", h("input", { type: "checkbox", checked: store.state[key], onchange }), label);
  };
  const opacity = h("input", {
    ...{ type: "range", min: 0.05, max: 1, step: 0.05, value: store.state.opacity },
    oninput: (event) => store.set({ opacity: event.target.valueAsNumber }),
  });
  return h(
    "div.map-card",
    h(
      "div.toolbar",
      colourMenu(model),
      h("div.segments", { role: "group", "aria-label": "Drag to" }, Object.entries(TOOLS).map(tool)),
      h(
        "div.segments",
        iconButton("minus", "Zoom out", () => controls.zoomBy(0.5)),
        iconButton("plus", "Zoom in", () => controls.zoomBy(2)),
        iconButton("reset", "Reset the view", controls.reset),
      ),
    ),
    legend(model),
    frame,
    h(
      "div.toolbar.settings",
      h("label", "Opacity", opacity),
      toggle("equalAxes", "Equal axes"),
      model.groupsAt(0).length > 0 && toggle("showLabels", "Labels"),
      h(
        "div.exports",
        downloadButton("PNG", () => exportPng(panel, model, snapshot())),
        downloadButton("SVG", () => exportSvg(panel, model, snapshot())),
      ),
    ),
  );
}

function colourMenu(model) {
  const { outcome, predictions, errors, inputs } = model;
  const results = [
    ...model.sources,
    outcome,
    ...(model.groupsAt(0).length ? [model.groupField()] : []),
    ...predictions,
    ...errors,
  ];
  const choices = [...results, ...inputs];
  const options = (fields) =>
    fields.map((field) => h("option", { value: choices.indexOf(field) }, clipped(field.name, 50)));
  const onchange = (event) => {
    const field = choices[event.target.value];
    model.colourBy(field.role === "group" ? model.groupField() : field);
  };
  return h(
    "label.colour-by",
    h("span", "Colour by"),
    h(
      "select",
      { onchange, "aria-label": "Colour by" },
      h("optgroup", { label: "Results" }, options(results)),
      h("optgroup", { label: "Columns, most important first" }, options(inputs)),
    ),
  );
}

function legend(model) {
  const list = h("ul.legend.map-legend", { "aria-label": "Legend" });
  const gradient = range(RAMP_STEPS).map((step) => `var(--colour-${RAMP_START + step})`);
  model.store.watch(["colouring"], ({ colouring: { field, entries, ramp } }) => {
    const item = ({ label, style, shapeOnly, includes, count: rows }) => {
      const mark = swatch(style, shapeOnly ? "var(--muted)" : undefined);
      if (!includes) return h("li", mark, clipped(label, 40));
      const name = `${field.name}: ${label}`;
      const onclick = () =>
        model.store.state.selection?.name === name ? model.clear() : model.select(name, includes);
      return h(
        "li",
        h(
          "button.quiet",
          { type: "button", title: `Select ${name}`, onclick },
          mark,
          clipped(label, 40),
          h("small", `(${count(rows)})`),
        ),
      );
    };
    fill(
      list,
      h("li.legend-title", clipped(field.name, 40)),
      ramp &&
        h("li", ramp.low, h("i.ramp", { style: `background:linear-gradient(90deg,${gradient})` }), ramp.high),
      entries.map(item),
    );
  });
  return list;
}
