// The teacher's sketch studio.
import { fill, h } from "../../dom.js";
import { counted } from "../../format.js";
import { api } from "../api.js";
import { chartView } from "./chart.js";
import { choiceBar } from "./choices.js";
import { classPanel } from "./class-settings.js";
import { collectPage } from "./collect.js";
import { galleryView } from "./gallery.js";
import { curvePanel, scoreLine, suspectsPanel } from "./results.js";
import { sketchpad } from "./sketchpad.js";
import { createStudio } from "./studio.js";
import { exportPanel, importPanel } from "./transfer.js";

export { classPage } from "./class.js";

export async function sketchPage(element, context) {
  if (context.parts[0] === "collect") {
    const collector = h("div");
    fill(element, h("a.studio-back", { href: "#/sketch" }, "← Back to the studio"), collector);
    return collectPage(collector, context);
  }
  const { query, signal } = context;
  const studio = createStudio(query, signal);
  const { store } = studio;
  const importer = importPanel(studio);
  const drawers = drawersFor({
    Import: importer.element,
    Export: exportPanel(studio),
    Class: classPanel(studio, signal),
  });
  const [gallery, pad] = [galleryView(studio, signal), sketchpad(studio, signal)];
  const [summary, problem] = [h("p.source"), h("p.problem", { role: "alert" })];
  const [busy, modelProblem] = [h("span.hint", { role: "status" }), h("p.problem", { role: "alert" })];
  const padButton = h("button.studio-draw", { type: "button", onclick: togglePad }, "Draw and guess");
  const results = h("div.studio-results", scoreLine(studio));
  const chartTitle = h("h2");
  const chart = h("div.studio-results.studio-chart", chartView(studio, context));

  function togglePad() {
    store.set({ padOpen: !store.state.padOpen });
    if (!store.state.padOpen) return;
    pad.focus({ preventScroll: true });
    pad.parentElement.scrollIntoView({ block: "nearest" });
  }

  element.classList.add("studio");
  fill(
    element,
    h(
      "div.masthead",
      h("div", h("h1", "Sketch studio"), summary),
      h(
        "div.actions",
        padButton,
        h("button", { type: "button", onclick: () => (location.hash = "#/sketch/collect") }, "Collect"),
        drawers.buttons,
      ),
    ),
    [drawers.panels, problem, sourceNotice(studio), choiceBar(studio), modelProblem, results],
    h(
      "div.studio-columns",
      h("div.studio-stage", gallery, pad),
      h(
        "div.studio-side",
        h("section.panel", h("div.studio-title", chartTitle, busy), chart),
        suspectsPanel(studio),
        curvePanel(studio, context),
      ),
    ),
  );
  element.addEventListener(
    "dragover",
    (event) => event.dataTransfer.types.includes("Files") && event.preventDefault(),
  );
  element.addEventListener("drop", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    drawers.open("Import");
    importer.drop(event.dataTransfer);
  });

  store.watch(["problem"], (state) => (problem.textContent = state.problem));
  store.watch(["training"], (state) => {
    busy.textContent = state.training ? "Training…" : "";
    modelProblem.textContent = state.training ? "" : state.modelProblem;
    chartTitle.textContent = state.model?.generated ? "Chart of generated drawings" : "Chart";
    for (const part of [chart, results])
      part.setAttribute("aria-busy", state.training || Boolean(state.modelProblem));
  });
  store.watch(["gallery"], ({ gallery }) => {
    if (!gallery) return;
    const people = gallery.generated ? "" : ` by ${counted(gallery.contributors.length, "contributor")}`;
    summary.textContent =
      counted(gallery.count, gallery.generated ? "generated drawing" : "drawing") + people;
  });
  store.watch(["padOpen"], ({ padOpen }) => {
    if (!padOpen && gallery.inert) padButton.focus({ preventScroll: true });
    padButton.setAttribute("aria-pressed", padOpen);
    gallery.inert = padOpen;
  });
  const loadSettings = async () => store.set({ settings: await api("/class/api/settings", { signal }) });
  await studio.attempt(() => Promise.all([studio.refresh(), loadSettings()]));
}

/** Panels of which at most one is open, and a button for each. */
function drawersFor(contents) {
  const names = Object.keys(contents);
  const panels = names.map((name) =>
    h("section.panel.studio-drawer", { "aria-label": name }, contents[name]),
  );
  const buttons = names.map((name, place) =>
    h("button", { type: "button", onclick: () => open(panels[place].hidden && name) }, name),
  );
  function open(wanted) {
    names.forEach((name, place) => {
      panels[place].hidden = name !== wanted;
      buttons[place].setAttribute("aria-expanded", name === wanted);
    });
  }
  open(null);
  return { buttons, panels, open };
}

function sourceNotice({ store, choose }) {
  const notice = h("p.problem.studio-generated");
  const switchTo = (source, text) =>
    h("button.link", { type: "button", onclick: () => choose({ source }) }, text);
  store.watch(["gallery", "model"], ({ gallery, model }) => {
    if (gallery?.generated)
      fill(
        notice,
        "These drawings are generated: nobody drew them. They never mix into your scores or exports. ",
        gallery.own ? switchTo(null, "Show your drawings") : "Collect or import drawings to replace them.",
      );
    else if (gallery && model?.generated && model.revision === gallery.revision)
      fill(
        notice,
        "Training needs 16 drawings, by two people or more. Until then the chart, the score and the guesses use generated drawings. ",
        switchTo("example", "Show the generated drawings"),
      );
    else fill(notice);
  });
  return notice;
}
