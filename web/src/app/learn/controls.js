// The form's fields. Each reports its value as text, and "" for the default.
import { h } from "../../dom.js";
import { readingFields } from "../tables/fields.js";
import { isReadAsAsked } from "./state.js";

const MAIN_SETTINGS = 4;
const TESTS = [
  ["", "Training rows"],
  ["split-0.3", "30% held out"],
  ["split-0.5", "50% held out"],
  ["folds-5", "5 folds"],
  ["folds-10", "10 folds"],
];

const TASKS = [
  ["", "Automatic"],
  ["classification", "Classes"],
  ["regression", "A number"],
];
const KINDS = [
  ["", "Automatic"],
  ...["number", "category", "date", "text", "id"].map((kind) => [kind, kind]),
];

const field = (label, control) => h("label.learn-field", h("span", label), control);

/** `options` are [value, text] pairs. A value from the address that is not among them is shown too. */
export function choiceField(label, value, options, onchange) {
  const all = options.some(([each]) => each === value) ? options : [...options, [value, value]];
  const select = h(
    "select",
    { "aria-label": label, onchange: () => onchange(select.value) },
    all.map(([each, text]) => h("option", { value: each, selected: each === value }, text)),
  );
  return field(label, select);
}

function typedField(label, value, attributes, onchange) {
  const input = h("input", {
    type: "text",
    value,
    spellcheck: "false",
    autocapitalize: "off",
    ...attributes,
    onchange: () => onchange(input.value.trim()),
  });
  return field(label, input);
}

function tick(label, checked, onchange) {
  const box = h("input", { type: "checkbox", checked, onchange: () => onchange(box.checked) });
  return h("label.learn-tick", box, h("span", label));
}

function settingField({ name, kind, default: usual, choices }, settings, onchange) {
  const value = settings.get(name) ?? usual;
  const change = (text) => {
    // A default k can come down on a tiny table, so a typed number is always passed on.
    if (text === "" || (text === usual && kind !== "whole")) settings.delete(name);
    else settings.set(name, text);
    onchange({});
  };
  if (kind === "switch") return tick(name, value === "true", (checked) => change(String(checked)));
  if (kind === "choice")
    return choiceField(
      name,
      value,
      choices.map((word) => [word, word]),
      change,
    );
  const attributes = { placeholder: usual, ...(kind === "whole" && { type: "number", step: 1 }) };
  if (choices.length) attributes.title = `${choices.join(", ")}, or a list`;
  return typedField(name, value === "none" ? "" : value, attributes, change);
}

function folded(title, open, fields) {
  return fields.length > 0 && h("details", { open }, h("summary", title), h("div.learn-fields", fields));
}

export function settingFields(learner, { settings }, onchange) {
  if (!learner.settings.length) return h("p.hint", `${learner.title} has no settings.`);
  const fields = learner.settings.map((setting) => settingField(setting, settings, onchange));
  const changed = learner.settings.slice(MAIN_SETTINGS).some(({ name }) => settings.has(name));
  return [
    h("div.learn-fields", fields.slice(0, MAIN_SETTINGS)),
    folded("More settings", changed, fields.slice(MAIN_SETTINGS)),
  ];
}

export function questionFields(learner, scales, state, onchange) {
  const clusters = learner.gives.includes("clusters");
  const set = (name) => (value) => onchange({ [name]: value });
  const scaling = scales.map((name) => [name === learner.scale ? "" : name, name]);
  // On a phone the replay is below the form, which should be short.
  const open =
    matchMedia("(min-width: 1080px)").matches ||
    Boolean(state.scale || state.test || state.positive || state.case);
  return folded("Preparing and testing", open, [
    learner.takes === "numbers" && choiceField("Scaling", state.scale, scaling, set("scale")),
    !clusters && choiceField("Test on", state.test, TESTS, set("test")),
    learner.gives[0].endsWith("classes") &&
      typedField("Positive class", state.positive, { placeholder: "automatic" }, set("positive")),
    typedField("Explain a case", state.case, { class: "case-input" }, set("case")),
  ]);
}

export function columnFields(learner, columns, state, onchange) {
  const targets = [["", "Automatic"], ...columns.map((name) => [name, name])];
  const label = learner.gives.includes("clusters") ? "Compare clusters with" : "Column to predict";
  const mark = (option, name) => (on) =>
    onchange({ [option]: [...state[option].filter((other) => other !== name), ...(on ? [name] : [])] });
  const ticks = (title, option) =>
    folded(
      title,
      state[option].length > 0,
      columns.map((name) => tick(name, state[option].includes(name), mark(option, name))),
    );
  const { kinds = {} } = state.reading;
  const readAs = (name) => (kind) => {
    const pairs = Object.entries({ ...state.reading.kinds, [name]: kind });
    state.reading.kinds = Object.fromEntries(pairs.filter(([, chosen]) => chosen));
    onchange({});
  };
  return [
    choiceField(label, state.target, targets, (target) => onchange({ target })),
    learner.gives.includes("classes") &&
      choiceField(
        "Predict it as",
        state.task,
        TASKS.slice(0, learner.gives.includes("number") ? 3 : 2),
        (task) => onchange({ task }),
      ),
    ticks("Leave columns out", "ignore"),
    ticks("Keep columns that would be left out", "keep"),
    folded(
      "Read columns as",
      Object.keys(kinds).length > 0,
      columns.map((name) =>
        choiceField(name, Object.hasOwn(kinds, name) ? kinds[name] : "", KINDS, readAs(name)),
      ),
    ),
  ];
}

export const fileFields = (state, onchange) =>
  h(
    "details",
    { open: isReadAsAsked(state) },
    h("summary", "How the file is read"),
    readingFields(state.reading, onchange),
  );
