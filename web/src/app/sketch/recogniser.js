// The choice of features, classifier and k, and how well that choice does on the test drawings.
import { fill, h } from "../../dom.js";
import { livePlot } from "../../figures/plot.js";
import { count } from "../../format.js";
import { createStore } from "../../store.js";
import { dots } from "./looks.js";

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

  function featureButton(name) {
    const toggle = () => {
      const names = chosen().includes(name)
        ? chosen().filter((other) => other !== name)
        : [...chosen(), name];
      choose({ features: names.join() || null });
    };
    return h("button", { type: "button", value: name, onclick: toggle }, name.replaceAll("_", " "));
  }

  const controls = h("div.actions", features, classifier, neighbours);
  store.watch(["model", "choice"], ({ model, choice }) => {
    reset.hidden = !(choice.features || choice.classifier || choice.k);
    controls.hidden = !model;
    if (!model) return;
    if (!features.children.length) {
      fill(features, h("span.hint", "Features"), model.available.features.map(featureButton));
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

export function accuracyPanel({ store }, { channels, signal }) {
  const [score, curve] = [h("p.studio-score", { role: "status" }), h("div.studio-curve")];
  let drawn = new AbortController();
  signal.addEventListener("abort", () => drawn.abort());

  function draw() {
    const { model } = store.state;
    if (!model) return;
    const { right, total, accuracy } = model.score;
    const kind = model.generated ? "generated test drawings" : "test drawings";
    fill(
      score,
      total
        ? [
            h("b", `${(100 * accuracy).toFixed(1)}%`),
            ` ${count(right)} of ${count(total)} ${kind} are recognised`,
          ]
        : "There are no test drawings yet.",
    );
    drawn.abort();
    drawn = new AbortController();
    if (!model.curve?.k.length) return fill(curve);
    const record = curvePlot(model);
    const plot = livePlot([record], {
      channels: createStore({ palette: channels.state.palette }),
      signal: drawn.signal,
    });
    fill(
      curve,
      plot.elements[0],
      h(
        "p.hint",
        "Nearest neighbours on these features, for each k. Choosing k by this curve makes the score look better than it would on new drawings.",
      ),
    );
  }
  store.watch(["model"], draw);
  channels.watch(["palette"], draw);
  return [score, curve];
}

function curvePlot({ curve, k, score }) {
  const domain = [
    Math.max(Math.min(...curve.accuracy) - 0.02, 0),
    Math.min(Math.max(...curve.accuracy) + 0.02, 1.005),
  ];
  return {
    ...{ title: "Accuracy over k", legend: [], emoji: [], height: 150 },
    x: { label: "k" },
    y: { label: "Accuracy", percent: true, domain },
    marks: [
      { kind: "Stroke", x: curve.k, y: curve.accuracy, style: 0, width: 1 },
      { ...dots(curve.k, curve.accuracy, 0), size: 0.4 },
      ...(k ? [dots([k], [score.accuracy], -1, "ring")] : []),
    ],
  };
}
