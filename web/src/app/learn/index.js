// Learn: an algorithm, a table or painted points, and the replay, which follows every change.
import { fill, h } from "../../dom.js";
import { api } from "../api.js";
import { choiceField, columnFields, fileFields, questionFields, settingFields } from "./controls.js";
import { createPainter } from "./painter.js";
import { createResult } from "./result.js";
import { addressOf, PAINTED, readState, requestOf } from "./state.js";

const PAUSE = 150; // a run of changes makes one request
const OF_ITS_COLUMNS = { target: "", positive: "", task: "", case: "", ignore: [], keep: [] };

export async function learnPage(element, { parts, query, signal, channels }) {
  const [{ learners, scales }, kept] = await Promise.all(
    ["/api/learn", "/api/tables"].map((path) => api(path, { signal })),
  );
  const uploads = kept.tables.filter(({ file }) => file);
  const named = (name) => learners.find((each) => each.name === name);
  let learner = named(parts[0] || "knn");
  if (!learner) throw new Error(`There is no algorithm called "${parts[0]}". Choose Learn to start again.`);
  const state = readState(learner.name, query);
  state.table ||= learner.examples[0];
  let [running, reading, timers] = [new AbortController(), new AbortController(), {}];

  const result = createResult({ channels, signal }, (step) => {
    state.step = step;
    // Browsers limit how often the address may change, and a player can step many times a second.
    later("address", 400, remember);
  });
  const painter = createPainter(state.points, (points) => change({ points }));
  const [tableBox, columnBox, settingBox, questionBox] = [0, 1, 2, 3].map(() => h("div.learn-group"));
  const picker = h("input", { type: "file", hidden: true, onchange: () => send(picker.files[0]) });

  function later(name, delay, action) {
    clearTimeout(timers[name]);
    timers[name] = setTimeout(() => signal.aborted || action(), delay);
  }

  function remember() {
    history.replaceState(null, "", addressOf(state));
  }

  function change(changes) {
    Object.assign(state, changes);
    remember();
    running.abort();
    result.wait();
    // Whoever was looking at the outcome, or has begun to paint, wants to see the new outcome.
    const toEnd = () => result.atEnd() ?? state.table === PAINTED;
    later("run", PAUSE, () => run(toEnd() ? Infinity : state.step));
  }

  async function run(step) {
    const own = (running = new AbortController()).signal;
    if (state.table === PAINTED && state.points.length < 2)
      return result.empty({ hint: "Tap the square to add a point, or drag to spray some." });
    result.wait();
    try {
      const reply = await api("/api/learn/replay", { body: requestOf(state), signal: own });
      await result.show(reply, step, own);
      const example = learner.takes === "text" ? "a text" : reply.inputs.join(", ");
      questionBox.querySelector(".case-input").placeholder = example;
    } catch (error) {
      if (!own.aborted) result.empty({ error: error.message });
    }
  }

  function chooseLearner(name) {
    learner = named(name);
    const { table } = state;
    const suits =
      table === PAINTED
        ? learner.takes !== "text"
        : !table.startsWith("example:") || learner.examples.includes(table);
    Object.assign(state, { algorithm: name, settings: new Map(), scale: "", task: "", step: 0 });
    result.empty({});
    if (learner.gives.includes("clusters")) state.test = "";
    if (!learner.gives[0].endsWith("classes")) state.positive = "";
    chooseTable(suits ? table : learner.examples[0]);
  }

  function chooseTable(table) {
    const focused = tableBox.contains(document.activeElement);
    change(table === state.table ? {} : { table, reading: {}, ...OF_ITS_COLUMNS });
    showForm();
    if (focused) tableBox.querySelector("select").focus();
  }

  async function send(file) {
    if (!file) return;
    running.abort();
    result.wait();
    try {
      const upload = await api(`/api/tables?name=${encodeURIComponent(file.name)}`, { body: file, signal });
      uploads.unshift(upload);
      chooseTable(upload.id);
    } catch (error) {
      if (!signal.aborted) result.empty({ error: error.message });
    }
    picker.value = "";
  }

  /** Other reading options can give other columns, so choices that name a lost one are dropped. */
  async function readAgain() {
    running.abort();
    result.wait();
    const columns = await readColumns();
    if (
      columns &&
      ![state.target, ...state.ignore, ...state.keep].every((name) => !name || columns.includes(name))
    ) {
      Object.assign(state, OF_ITS_COLUMNS);
      fill(questionBox, questionFields(learner, scales, state, change));
    }
    fill(columnBox, columns && columnFields(learner, columns, state, change));
    change({});
  }

  /** Null if the table cannot be read. The replay reads it too, and reports what is wrong. */
  async function readColumns() {
    reading.abort();
    reading = new AbortController();
    const body = { table: state.table, reading: state.reading };
    return api("/api/learn/columns", { body, signal: reading.signal }).then(
      ({ columns }) => columns,
      () => null,
    );
  }

  function showTables() {
    const tables = [
      ...learner.examples.map((name) => [name, name.replace("example:", "Example: ")]),
      ...uploads.map(({ id, name }) => [id, name]),
      ...(learner.takes === "text" ? [] : [[PAINTED, "Painted points"]]),
    ];
    const paint = learner.takes !== "text" && state.table !== PAINTED;
    fill(
      tableBox,
      choiceField("Table", state.table, tables, chooseTable),
      h(
        "div.actions",
        h("button", { type: "button", onclick: () => picker.click() }, "Use your own file"),
        paint && h("button", { type: "button", onclick: () => chooseTable(PAINTED) }, "Paint points"),
      ),
      uploads.some(({ id }) => id === state.table) && fileFields(state, readAgain),
    );
  }

  function showSettings() {
    const reset = () => {
      change({ settings: new Map() });
      showSettings();
    };
    const button =
      learner.settings.length > 0 && h("button.link", { type: "button", onclick: reset }, "Reset");
    fill(
      settingBox,
      h("div.learn-heading", h("h3", "Settings"), button),
      settingFields(learner, state, change),
    );
  }

  async function showColumns() {
    reading.abort();
    painter.showClasses(learner.gives[0].endsWith("classes"));
    fill(columnBox, state.table === PAINTED && painter.element);
    if (state.table === PAINTED) return;
    const columns = await readColumns();
    if (columns) fill(columnBox, columnFields(learner, columns, state, change));
  }

  function showForm() {
    showTables();
    showColumns();
    showSettings();
    fill(questionBox, questionFields(learner, scales, state, change));
  }

  const algorithms = learners.map(({ name, title }) => [name, title]);
  const form = h(
    "div.panel.learn-form",
    choiceField("Algorithm", learner.name, algorithms, chooseLearner),
    tableBox,
    columnBox,
    settingBox,
    questionBox,
    picker,
  );
  element.append(h("div.learn", form, result.element));
  const ondrop = (event) => {
    event.preventDefault();
    send(event.dataTransfer.files[0]);
  };
  element.addEventListener("dragover", (event) => event.preventDefault());
  element.addEventListener("drop", ondrop);
  signal.addEventListener("abort", () => [running, reading].forEach((request) => request.abort()));
  showForm();
  remember();
  await run(state.step);
}
