// What the class is asked to draw, what it may do, and where it joins.
import { fill, h } from "../../dom.js";
import { api } from "../api.js";
import { API } from "./studio.js";

export function classPanel({ store, attempt }, signal) {
  const [status, joining] = [h("p.hint", { role: "status" }), h("div.studio-join")];
  const save = (body) =>
    attempt(async () => {
      status.textContent = "";
      store.set({ settings: await api(`${API}settings`, { method: "PUT", body }) });
      status.textContent = "Saved.";
    });
  const labels = h("textarea", { rows: 8 });
  const saveLabels = () =>
    save({
      labels: labels.value
        .split("\n")
        .map((line) => line.trim())
        .filter(Boolean),
    });
  const live = h("input", {
    type: "checkbox",
    async onchange() {
      live.disabled = true;
      await save({ live: live.checked });
      Object.assign(live, { disabled: false, checked: store.state.settings.live });
    },
  });
  let shownLabels = "";
  store.watch(["settings"], ({ settings }) => {
    if (!settings) return;
    if (!live.disabled) live.checked = settings.live;
    if (shownLabels !== settings.labels.join("\n")) labels.value = shownLabels = settings.labels.join("\n");
  });

  attempt(async () => {
    const { link, qr } = await api(`${API}join`, { signal });
    fill(
      joining,
      h("h3", "The join link"),
      link
        ? [
            h("code", link),
            h("img", { src: qr, alt: "QR code of the join link" }),
            h("p.hint", "It lets a device on this network add drawings. It shows no names and no tables."),
          ]
        : h(
            "p.hint",
            "Only this computer can reach the studio. For a link that a class can join, start it with ",
            h("code", "pellucid app --classroom"),
            ".",
          ),
    );
  });
  return h(
    "div.studio-class",
    h(
      "div",
      h("label.studio-labels", h("h3", "Things to draw, one a line"), labels),
      h("button", { type: "button", onclick: saveLabels }, "Save the labels"),
      h("label", live, " Let the class use live recognition"),
      status,
    ),
    joining,
  );
}
