import { h } from "../dom.js";
import { clipped, count } from "../format.js";
import { iconButton } from "../icons.js";
import { fieldMenu } from "./controls.js";
import { tally } from "./summaries.js";

const MOST_LISTED = 500;
const DAY = 86_400_000;
const NUMBER_TESTS = {
  "≥": (value, low) => value >= low,
  "≤": (value, _, high) => value <= high,
  ">": (value, _, high) => value > high,
  "<": (value, low) => value < low,
  "=": (value, low, high) => value >= low && value <= high,
  "≠": (value, low, high) => value < low || value > high,
};
const GAP_TESTS = { "is missing": Number.isNaN, "is not missing": (value) => !Number.isNaN(value) };

/** Conditions that a row must all meet. Keeps `points` in the store on the rows that do. */
export function filters(fields, everyPoint, store) {
  const tests = new Map();
  const list = h("div.filters");
  const apply = () => {
    const active = [...tests.values()].filter(Boolean);
    store.set({ points: everyPoint.filter((point) => active.every((test) => test(point))) });
  };
  const adder = fieldMenu("Add a filter", fields, "Add a filter…", (field) => {
    adder.show(null);
    if (field) add(field);
  });

  function add(field) {
    const { comparisons, input, testFor } = field.levels ? onLevels(field, everyPoint) : onNumbers(field);
    const options = [...comparisons, ...Object.keys(GAP_TESTS)].map((name) => h("option", name));
    const comparison = h("select", { "aria-label": `Test on ${field.name}` }, options);
    input.setAttribute("aria-label", `Value of ${field.name}`);
    const remove = iconButton("close", `Remove the filter on ${field.name}`, () => {
      tests.delete(element);
      element.remove();
      apply();
    });
    const oninput = () => {
      const gap = GAP_TESTS[comparison.value];
      input.hidden = Boolean(gap);
      const test = gap ?? (input.value !== "" && testFor(comparison.value));
      tests.set(element, test && ((point) => test(field.value(point))));
      apply();
    };
    const element = h(
      "div.filter",
      { oninput },
      h("b", { title: field.name }, field.name),
      comparison,
      input,
      remove,
    );
    list.append(element);
    input.focus();
  }

  return [adder.element, list];
}

function onNumbers(field) {
  const input = h("input", field.kind === "date" ? { type: "date" } : { type: "number", step: "any" });
  function testFor(name) {
    const low = input.valueAsNumber;
    const high = field.kind === "date" ? low + DAY - 1 : low; // a date stands for its whole day
    return (value) => NUMBER_TESTS[name](value, low, high);
  }
  return { comparisons: Object.keys(NUMBER_TESTS), input, testFor };
}

function onLevels(field, points) {
  const { levels } = field;
  if (levels.length > MOST_LISTED || field.kind === "text") {
    const input = h("input", { type: "search" });
    const testFor = (name) => {
      const wanted = input.value.toLowerCase();
      const fits = levels.map((level) =>
        name === "is" ? level.toLowerCase() === wanted : level.toLowerCase().includes(wanted),
      );
      return (value) => fits[value];
    };
    return { comparisons: ["contains", "is"], input, testFor };
  }
  const option = ([level, rows]) =>
    h("option", { value: level }, `${clipped(levels[level], 50)} (${count(rows)})`);
  const present = tally(points, field.value).filter(([level]) => level >= 0);
  const input = h("select", h("option", { value: "" }, "Choose…"), present.map(option));
  const testFor = (name) => {
    const level = Number(input.value);
    return (value) => (value === level) === (name === "is");
  };
  return { comparisons: ["is", "is not"], input, testFor };
}
