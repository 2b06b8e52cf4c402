// The pad that opens over the gallery.
import { fill, h } from "../../dom.js";
import { counted } from "../../format.js";
import { iconButton } from "../../icons.js";
import { api } from "../api.js";
import { liveGuess } from "./live.js";
import { API, choiceOf, search } from "./studio.js";

export function sketchpad({ store, attempt }, signal) {
  const { state } = store;
  const close = () => store.set({ padOpen: false });
  const [stage, corrections] = [h("div"), h("p.hint")];
  const showBox = h("input", { type: "checkbox", onchange: drawBox });
  const element = h(
    "section.studio-pad",
    {
      "aria-label": "Live recognition",
      tabindex: -1,
      onkeydown: (event) => event.key === "Escape" && close(),
    },
    h(
      "div.gallery-head",
      h("label.hint", showBox, " Show the rotated box"),
      iconButton("close", "Close the pad", close),
    ),
    [stage, corrections],
  );

  const send = (action, body) =>
    api(`${API}${action}?${search(state.model ? choiceOf(state.model) : state.choice)}`, { body, signal });
  const teach = async (strokes, label) =>
    store.set({ taught: (await send("teach", { strokes, label })).taught });
  const forget = () =>
    attempt(async () => {
      store.set({ taught: (await api(`${API}teach`, { method: "DELETE" })).taught });
      live.refresh();
    });

  const live = liveGuess({
    ask: (strokes) => send("guess", { strokes }),
    onGuess: (guess) => store.set({ guess }),
    teach,
    signal,
  });
  stage.append(live.element);

  function drawBox() {
    live.overlay(showBox.checked ? state.guess?.box : null);
  }

  store.watch(["settings", "model"], ({ settings, model }) => {
    const labels = [...(settings?.labels ?? []), ...(model && !model.generated ? model.labels : [])];
    live.offer([...new Set(labels)]);
  });
  store.watch(["model"], live.refresh);
  store.watch(["guess"], drawBox);
  store.watch(["padOpen"], ({ padOpen }) => (element.hidden = !padOpen));
  store.watch(["taught"], ({ taught }) => {
    const button = h("button.link", { type: "button", onclick: forget }, "Forget corrections");
    fill(
      corrections,
      taught > 0 && [`Guesses use ${counted(taught, "correction")}; the score does not. `, button],
    );
  });
  return element;
}
