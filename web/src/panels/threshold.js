import { fill, h } from "../dom.js";
import { percent } from "../format.js";
import { matrix } from "./matrix.js";

export function threshold(panel, { channels }) {
  const { thresholds, events, non_events, event, non_event } = panel;
  const slider = h("input", {
    type: "range",
    max: thresholds.length - 1,
    value: panel.start,
    "aria-label": "Threshold",
    oninput: show,
  });
  const [stated, table, measures] = [h("b"), h("div"), h("dl.measures")];

  function show() {
    const at = slider.valueAsNumber;
    const [found, falseAlarms] = [panel.true_positives[at], panel.false_positives[at]];
    const [missed, cleared] = [events - found, non_events - falseAlarms];
    stated.textContent = `${Number((100 * thresholds[at]).toPrecision(3))}%`;
    slider.setAttribute("aria-valuetext", stated.textContent);
    // prettier-ignore
    fill(table, matrix({
      row_axis: "Actual", rows: [event, non_event],
      column_axis: "Predicted", columns: [event, non_event],
      counts: [[found, missed], [falseAlarms, cleared]],
      notes: [["found", "missed"], ["false alarms", "rightly cleared"]],
    }));
    fill(
      measures,
      measure("Sensitivity", found / events, "of events are found"),
      measure("Specificity", cleared / non_events, "of the rest are cleared"),
      measure("Positive predictive value", found / (found + falseAlarms), "of alarms are right"),
      measure("Negative predictive value", cleared / (cleared + missed), "of all-clears are right"),
    );
    if (panel.marker) channels.set({ [panel.marker]: [falseAlarms / non_events, found / events] });
  }

  show();
  return [
    h("div.threshold", h("p", `Predict ${event} at a risk of `, stated, " or more"), slider),
    table,
    measures,
  ];
}

function measure(name, share, meaning) {
  return h("div", h("dt", name), h("dd", h("b", percent(share)), " ", h("span", meaning)));
}
