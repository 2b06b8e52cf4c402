// How the recogniser does on the test drawings, and what the training drawings suggest for doing better.
import { fill, h } from "../../dom.js";
import { livePlot } from "../../figures/plot.js";
import { count, counted } from "../../format.js";
import { createStore } from "../../store.js";
import { dots } from "./looks.js";
import { thumbnail } from "./thumbnail.js";

const MOST_SUSPECTS = 48;

const tenths = (share) => `${(100 * share).toFixed(1)}%`;

export function scoreLine({ store }) {
  const line = h("p.studio-score", { role: "status" });
  let [shown, before] = [null, null];
  store.watch(["model"], ({ model }) => {
    if (!model) return;
    const { right, total, accuracy, baseline } = model.score;
    if (shown?.source !== model.source) before = null;
    else if (shown.score.right !== right || shown.score.total !== total) before = shown.score;
    shown = model;
    const kind = model.generated ? "generated test drawings" : "test drawings";
    const change = before ? `Before: ${tenths(before.accuracy)} of ${count(before.total)}. ` : "";
    fill(
      line,
      h("b", tenths(accuracy)),
      ` ${count(right)} of ${count(total)} ${kind} are recognised. `,
      h("span.hint", `${change}Guessing at random gets ${tenths(baseline)}.`),
    );
  });
  return line;
}

export function curvePanel({ store, choose }, { channels, signal }) {
  const body = h("div.studio-results.studio-curve");
  let drawn = new AbortController();
  signal.addEventListener("abort", () => drawn.abort());

  function draw() {
    const { model, review } = store.state;
    body.setAttribute("aria-busy", !review);
    if (!review) return;
    drawn.abort();
    drawn = new AbortController();
    if (!review.best_k)
      return fill(body, h("p.hint", "Comparing needs two contributors in the training half."));
    const plot = livePlot([curvePlot(review.curve, model.k)], {
      channels: createStore({ palette: channels.state.palette }),
      signal: drawn.signal,
    });
    const isBest = review.curve[model.k - 1] === review.curve[review.best_k - 1];
    const use = () => choose({ classifier: "knn", k: review.best_k });
    fill(
      body,
      plot.elements[0],
      h(
        "p.hint",
        "Each training drawing is guessed from its nearest neighbours among other people's. ",
        isBest ? `No k does better than ${model.k}.` : `The best k is ${review.best_k}. `,
        !isBest && h("button.link", { type: "button", onclick: use }, "Use the best k"),
      ),
    );
  }
  store.watch(["review"], draw);
  channels.watch(["palette"], draw);
  return h("section.panel", h("h2", "Accuracy over k"), body);
}

function curvePlot(accuracy, k) {
  const ks = accuracy.map((_, place) => place + 1);
  const domain = [Math.max(Math.min(...accuracy) - 0.02, 0), Math.min(Math.max(...accuracy) + 0.02, 1.005)];
  return {
    ...{ title: "Accuracy over k", legend: [], emoji: [], height: 150 },
    x: { label: "k" },
    y: { label: "Accuracy", percent: true, domain },
    marks: [
      { kind: "Stroke", x: ks, y: accuracy, style: 0, width: 1 },
      { ...dots(ks, accuracy, 0), size: 0.4 },
      ...(ks.includes(k) ? [dots([k], [accuracy[k - 1]], -1, "ring")] : []),
    ],
  };
}

export function suspectsPanel({ store, select, flagAll }) {
  const panel = h("section.panel.studio-suspects", { "aria-label": "Drawings to check" });
  const item = ({ id, label, path, reason }) =>
    h(
      "button",
      { type: "button", onclick: () => select(id, { reveal: true }) },
      thumbnail(path, 44),
      h("span", h("b", h("bdi", label)), h("small", reason)),
    );
  store.watch(["review"], ({ review }) => {
    const suspects = review?.suspects.slice(0, MOST_SUSPECTS) ?? [];
    const flag = () => flagAll(suspects.map(({ id }) => id));
    panel.hidden = suspects.length === 0;
    fill(
      panel,
      h("h2", "Drawings to check"),
      h("div", suspects.map(item)),
      h(
        "p.hint",
        "These training drawings may be mistakes, or just unusual. ",
        h("button.link", { type: "button", onclick: flag }, `Flag ${counted(suspects.length, "drawing")}`),
      ),
    );
  });
  return panel;
}
