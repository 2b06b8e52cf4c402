// Shows a scene as a notebook widget (anywidget), and keeps the map's selection in step with Python's.
import { h } from "./dom.js";
import { embeddedRequest } from "./embedded.js";
import { mount } from "./mount.js";
import { createStore } from "./store.js";

export function renderWidget({ model, el }) {
  // A cell is narrower than the window, so the layout answers to the cell's width.
  const styles =
    STYLE_SHEET.replace(/@media\s*\((min-|max-|width)/g, "@container ($1") + NOTEBOOK_STYLE_SHEET;

  // The shadow root keeps the notebook's styles out, and the attribute keeps its shortcuts out.
  const host = h("div", {
    style: "container-type:inline-size;width:100%",
    "data-lm-suppress-shortcuts": "true",
  });
  const stage = host.attachShadow({ mode: "open" }).appendChild(h("div"));
  el.append(host);
  let [shown, channels, wanted, drawing] = [null, null, null, false];

  // A slider can outrun the drawing; only its latest answers are drawn.
  async function draw() {
    wanted = model.get("answers");
    if (drawing) return;
    drawing = true;
    try {
      while (wanted) {
        const request = embeddedRequest(JSON.parse(wanted));
        wanted = null;
        channels = createStore({
          chosenTheme: notebookTheme(),
          rowsToSelect: model.get("selection"),
          onSelect,
        });
        const earlier = shown;
        shown = await mount(stage, request, { channels, styles });
        earlier?.destroy();
      }
    } finally {
      drawing = false;
    }
  }

  function onSelect(rows) {
    model.set("selection", rows);
    model.save_changes();
  }

  const select = () => channels.set({ rowsToSelect: model.get("selection") });
  const themes = new MutationObserver(() => channels.set({ chosenTheme: notebookTheme() }));
  themes.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
  model.on("change:answers", draw);
  model.on("change:selection", select);
  draw();
  return () => {
    model.off("change:answers", draw);
    model.off("change:selection", select);
    themes.disconnect();
    shown?.destroy();
  };
}

const notebookTheme = () => ({ true: "light", false: "dark" })[document.body.dataset.jpThemeLight];
