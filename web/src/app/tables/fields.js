// The settings of the setup page. Each control writes straight into `reading` or `options`.
import { h } from "../../dom.js";
import { choice, field, LABELS } from "./parts.js";

const AUTOMATIC = ["", "Automatic"];
const SUBJECT_HINT = "If one patient or sample has several rows";
const RESHAPING = ["sheet", "encoding", "delimiter", "header"];

export function readingFields(reading, refresh) {
  const setter = (key, parse) => (text) => {
    reading[key] = text === "" ? null : parse(text);
    if (RESHAPING.includes(key)) delete reading.kinds; // they name columns that may be gone
    refresh();
  };
  const chosen = (key, choices, parse = String) =>
    field(LABELS[key], choice([AUTOMATIC, ...Object.entries(choices)], reading[key], setter(key, parse)));
  const typed = (key, hint, parse = String) => {
    const onchange = (event) => setter(key, parse)(event.target.value.trim());
    const value = [reading[key] ?? []].flat().join("; ");
    return field(LABELS[key], h("input", { type: "text", value, onchange }), hint);
  };
  return h(
    "div.table-fields",
    chosen("header", { true: "Is a header", false: "Is data" }, JSON.parse),
    chosen("delimiter", { comma: "Comma", semicolon: "Semicolon", tab: "Tab", space: "Space", "|": "Bar" }),
    chosen("decimal", { ".": "Point: 1.5", ",": "Comma: 1,5" }),
    typed("missing", "Such as 999; unknown", (text) => text.split(";").filter((mark) => mark.trim())),
    typed("date_format", "Such as %d/%m/%Y"),
    typed("encoding", "Such as utf-8 or cp1252"),
    typed("sheet", "A workbook's sheet, by name or number"),
  );
}

export function outcomeFields({ columns, outcome }, options, refresh) {
  const chosen = (key, choices, hint, resets = []) => {
    const onchange = (value) => {
      for (const other of resets) delete options[other];
      options[key] = value;
      refresh();
    };
    return field(LABELS[key], choice(choices, options[key], onchange), hint);
  };
  const typed = (key, hint, limits) => {
    const oninput = ({ target }) => (options[key] = target.value === "" ? null : target.valueAsNumber);
    const input = h("input", {
      type: "number",
      step: "any",
      min: 0,
      value: options[key],
      oninput,
      ...limits,
    });
    return field(LABELS[key], input, hint);
  };
  const pairs = (some) => some.map(({ name }) => [name, name]);
  const others = columns.filter(({ name }) => name !== options.target);
  const ofClasses = ["positive", "time", "horizon", "threshold"];
  const tasks = [AUTOMATIC, ["classification", "Classes"], ["regression", "A number"]];
  const found = outcome?.follow_up?.[0];
  const time = followUpTime(outcome, options);
  const times = [
    ["", found ? "Automatic" : "None"],
    ...pairs(others.filter(({ kind }) => kind === "number")),
  ];
  const timeHint = time ? `The outcome is the event by a horizon of ${time}` : "If rows were followed up";
  return [
    h(
      "div.table-fields",
      chosen("target", [["", "Choose a column"], ...pairs(columns)], "The column to predict", [
        ...ofClasses,
        "task",
        "group",
      ]),
      outcome && [
        chosen("task", tasks, outcome.values && (outcome.values.length ? "Classes" : "A number"), ofClasses),
        chosen("group", [AUTOMATIC, ...pairs(others)], SUBJECT_HINT),
      ],
      outcome?.event && [
        chosen("time", times, timeHint, ["horizon"]),
        time && typed("horizon", "In the time's units. Empty is automatic"),
      ],
    ),
    outcome?.error && h("p.problem", { role: "alert" }, outcome.error),
    (outcome?.values?.length > 0 || options.positive?.length > 0) && events(outcome, time, options, refresh),
    outcome &&
      h(
        "details",
        { open: Boolean(options.seed || options.threshold) },
        h("summary", "More settings"),
        h(
          "div.table-fields",
          outcome.event && typed("threshold", "From this risk, a row is called an event (0.5)", { max: 1 }),
          typed("seed", "Drives every random choice (0)", { step: 1 }),
        ),
      ),
  ];
}

const followUpTime = (outcome, options) =>
  options.time || outcome?.follow_up?.find((name) => !isSpokenFor(name, options));

/** The only choices about a file of new cases: the model settles the rest. */
export function caseFields({ columns }, options) {
  const names = columns.map(({ name }) => [name, name]);
  const setGroup = (name) => (options.group = name);
  return h(
    "div.table-fields",
    rowNamesField(
      names.map(([name]) => name),
      options,
    ),
    field(LABELS.group, choice([AUTOMATIC, ...names], options.group, setGroup), SUBJECT_HINT),
  );
}

export function rowNamesField(names, options) {
  const choices = [["", "Their numbers"], ...names.map((name) => [name, name])];
  const onchange = (name) => (options.id = name ? [name] : []);
  return field(LABELS.id, choice(choices, options.id?.[0], onchange), "This column goes into the report");
}

const isSpokenFor = (name, { ignore, keep, group }) => [ignore, keep, group].flat().includes(name);

function events(outcome, time, options, refresh) {
  const values = outcome?.values ?? options.positive;
  const usual = time ? outcome?.event_with_time : outcome?.event;
  const ticked = options.positive?.length ? options.positive : [usual];
  const box = (value) => {
    const onchange = ({ target }) => {
      const kept = values.length === 2 ? [] : ticked.filter((other) => other && other !== value);
      options.positive = target.checked ? [...kept, value] : kept;
      if (!options.positive.length) for (const key of ["time", "horizon", "threshold"]) delete options[key];
      refresh();
    };
    const type = values.length === 2 ? "radio" : "checkbox";
    const state = { type, name: "event", checked: ticked.includes(value), onchange };
    return h("label", h("input", { ...state, "aria-label": `Event: ${value}` }), value);
  };
  return h(
    "fieldset.event-choice",
    h("legend", LABELS.positive),
    values.map(box),
    h(
      "small",
      values.length > 2
        ? "Tick some to pool them against the rest, or none to predict every class."
        : "The report gives the risk of this value.",
    ),
  );
}
