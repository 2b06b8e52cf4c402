// The choice of features, classifier and k.
import { fill, h } from "../../dom.js";

const CLASSIFIERS = new Map([
  ["knn", "Nearest neighbours"],
  ["network", "Neural network"],
  ["forest", "Random forest"],
]);
const USUAL_K = [1, 10, 50];

export function choiceBar({ store, choose }) {
  const features = h("div.feature-choices", { role: "group", "aria-label": "Features" });
  const classifier = h("select", {
    "aria-label": "Classifier",
    onchange: () => choose({ classifier: classifier.value, k: null }),
  });
  const setK = (value) => choose({ classifier: "knn", k: value });
  const k = h("input", {
    type: "number",
    min: 1,
    required: true,
    onchange: () => k.reportValidity() && setK(k.value),
  });
  const usual = USUAL_K.map((value) =>
    h("button", { type: "button", "aria-label": `k = ${value}`, onclick: () => setK(value) }, value),
  );
  const neighbours = h("div.actions", h("label", "k ", k), h("div.segments", usual));
  const reset = h(
    "button.link",
    { type: "button", onclick: () => choose({ features: null, classifier: null, k: null }) },
    "Use the defaults",
  );
  const chosen = () => store.state.choice.features?.split(",") ?? store.state.model.features;

  function featureButton([name, title]) {
    const toggle = () => {
      const names = chosen().includes(name)
        ? chosen().filter((other) => other !== name)
        : [...chosen(), name];
      choose({ features: names.join() || null });
    };
    return h("button", { type: "button", value: name, title, onclick: toggle }, name.replaceAll("_", " "));
  }

  const controls = h("div.actions", features, classifier, neighbours);
  store.watch(["model", "choice"], ({ model, choice }) => {
    reset.hidden = !(choice.features || choice.classifier || choice.k);
    controls.hidden = !model;
    if (!model) return;
    if (!features.children.length) {
      fill(features, h("span.hint", "Features"), Object.entries(model.available.features).map(featureButton));
      fill(
        classifier,
        model.available.classifiers.map((value) => h("option", { value }, CLASSIFIERS.get(value) ?? value)),
      );
    }
    for (const button of features.querySelectorAll("button"))
      button.setAttribute("aria-pressed", chosen().includes(button.value));
    classifier.value = choice.classifier ?? model.classifier;
    neighbours.hidden = classifier.value !== "knn";
    const shownK = choice.k ?? model.k ?? "";
    if (document.activeElement !== k) k.value = shownK;
    usual.forEach((button, place) => button.setAttribute("aria-pressed", USUAL_K[place] === Number(shownK)));
  });
  return h("div.actions.studio-choices", controls, reset);
}
