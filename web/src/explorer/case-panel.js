import { max, sum } from "d3-array";
import { h } from "../dom.js";
import { counted, number } from "../format.js";
import { iconButton } from "../icons.js";
import { cssColour, swatch } from "../marks.js";

export function casePanel(model, focus) {
  const { point } = focus;
  const group = model.groupOf(point);
  const stack = model.stacks.at(point);
  const link = (text, onclick) => h("button.link", { type: "button", onclick }, text);
  const fact = (name, value) => [h("dt", name), h("dd", value)];
  const selectStack = () => model.select("Rows at one position", (other) => model.stacks.at(other) === stack);
  return [
    h(
      "div.card-head",
      h("h3", model.rowName(point)),
      iconButton("close", "Close this row", () => model.openCase(-1)),
    ),
    h(
      "div.inspector-body",
      model.predictions.map((field) => h("p.headline", h("b", field.text(point)), ` ${field.name}`)),
      model.flags.map((flag) => flag.text(point) && h("p.flag", h("b", `${flag.name}: `), flag.text(point))),
      h(
        "dl.facts",
        model.ids.map((field) => fact(field.name, field.text(point))),
        fact(`Actual ${model.outcome.name}`, outcomeText(model.outcome, model.outcome.value(point))),
        fact("Subgroup", group ? link(`Subgroup ${group.id}`, () => model.selectGroup(group.id)) : "none"),
        stack &&
          fact("At this position", link(`Select all ${counted(stack.points.length, "row")}`, selectStack)),
      ),
      !model.isTraining(point) && [pushes(model, focus), neighbours(model, focus)],
      h(
        "details",
        { hidden: model.isTraining(point) },
        h("summary", "This row's values"),
        h(
          "dl.facts",
          model.inputs.map((field) => fact(field.name, field.text(point) || "missing")),
        ),
      ),
    ),
  ];
}

function outcomeText(outcome, value) {
  if (Number.isNaN(value)) return "not recorded";
  return [outcome.levels && swatch(outcome.styleOf(value)), outcome.write(value)];
}

function pushes(model, { point, baseline, pushes, otherPushes }) {
  const prediction = model.predictions.at(-1);
  const isShare = prediction.kind === "percent";
  const level = (value) => (isShare ? `${(100 * value).toFixed(1)}%` : number(value));
  const change = (amount) =>
    (amount < 0 ? "−" : "+") + (isShare ? Math.abs(100 * amount).toFixed(1) : number(Math.abs(amount)));
  const named = pushes.map(({ column, amount }) => {
    const field = model.inputs.find(({ name }) => name === column);
    const value =
      field &&
      (field.text(point).length > 8 && !field.levels ? field.rounded(field.value(point)) : field.text(point));
    return { label: [column, field && h("small", ` ${value || "missing"}`)], amount };
  });
  const steps = [...named, { label: "Other columns", amount: otherPushes }];
  const longest = max(steps, ({ amount }) => Math.abs(amount)) || 1;
  const step = ({ label, amount }) => {
    const style = `${amount < 0 ? "right" : "left"}:50%;width:${(50 * Math.abs(amount)) / longest}%;background:${cssColour(amount < 0 ? 0 : 1)}`;
    return h(
      "tr",
      h("th", { scope: "row" }, label),
      h("td.push", h("span", h("i", { style }))),
      h("td.numeric", change(amount)),
    );
  };
  const total = (label, value) =>
    h("tr.total", h("th", { scope: "row", colspan: 2 }, label), h("td.numeric", level(value)));
  return h(
    "table.compact.pushes",
    h("thead", h("tr", h("th", { colspan: 3 }, "What pushed the prediction"))),
    h(
      "tbody",
      total("Starting from the average", baseline),
      steps.map(step),
      total("Prediction", prediction.value(point)),
    ),
  );
}

function neighbours(model, { neighbours }) {
  const weigh = (share) => `${(100 * share).toFixed(1)}%`;
  const hover = (hovered) => () => model.store.set({ hovered });
  const row = ({ row, point, weight, outcome }) => {
    const name = model.nameOfRow(row);
    const open = { type: "button", onclick: () => model.openCase(point) };
    return h(
      "tr",
      { onpointerenter: hover(point), onpointerleave: hover(-1) },
      h("th", { scope: "row" }, point < 0 ? [name, h("small", " not drawn")] : h("button.link", open, name)),
      h("td", outcomeText(model.outcome, outcome)),
      h("td.numeric", weigh(weight)),
    );
  };
  const remainder = Math.max(1 - sum(neighbours, ({ weight }) => weight), 0);
  return [
    h(
      "table.compact.neighbours",
      h("thead", h("tr", h("th", "Similar rows"), h("th", "Outcome"), h("th.numeric", "Weight"))),
      h(
        "tbody",
        neighbours.map(row),
        h(
          "tr.total",
          h("th", { scope: "row", colspan: 2 }, "All other rows"),
          h("td.numeric", weigh(remainder)),
        ),
      ),
    ),
    h(
      "p.hint",
      "The prediction is the weighted average of all these outcomes. The rows listed are ringed on the map.",
    ),
  ];
}
