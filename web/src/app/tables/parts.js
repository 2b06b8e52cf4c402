// What the pages of Tables share.
import { h } from "../../dom.js";
import { api } from "../api.js";

export const LABELS = {
  target: "Outcome",
  positive: "Event",
  task: "Take the outcome as",
  group: "Subject",
  time: "Follow-up time",
  horizon: "Horizon",
  threshold: "Risk threshold",
  seed: "Seed",
  sheet: "Sheet",
  encoding: "Encoding",
  delimiter: "Separator",
  header: "First row",
  decimal: "Decimal mark",
  date_format: "Date pattern",
  missing: "Marks for no value",
  ignore: "Leave out",
  keep: "Always use",
  id: "Names the rows",
};

export const go = (path) => (location.hash = `#/tables${path}`);

export const problemLine = () => h("p.problem", { role: "alert" });

/** An event handler that shows a refusal in `problem`, and ignores a second press while it works. */
export function attempt(problem, action) {
  let busy = false;
  return async (event) => {
    event?.preventDefault?.();
    if (busy) return;
    [busy, problem.textContent] = [true, ""];
    try {
      await action(event);
    } catch (error) {
      if (error.name === "AbortError") return;
      problem.textContent = error.message;
      problem.scrollIntoView({ block: "nearest" });
    } finally {
      busy = false;
    }
  };
}

export const button = (text, onclick, label) =>
  h("button", { type: "button", onclick, "aria-label": label }, text);

export const masthead = (above, title, ...beside) =>
  h("div.masthead", h("div", h("p.source", above), h("h1", title)), beside);

export const allAnalyses = () => h("a", { href: "#/tables" }, "← All analyses");

export function field(label, control, hint) {
  control.ariaLabel = label;
  return h("label.table-field", h("span", label), control, hint && h("small", hint));
}

/** `choices` are [value, text] pairs. */
export function choice(choices, chosen, onchange, label) {
  return h(
    "select",
    { onchange: (event) => onchange(event.target.value), "aria-label": label },
    choices.map(([value, text]) => h("option", { value, selected: value === String(chosen ?? "") }, text)),
  );
}

/** Uploads the file that is dropped on it or chosen, and hands the kept table to `use`. */
export function dropZone(title, hint, signal, use) {
  const [problem, status] = [problemLine(), h("small", { role: "status" }, hint)];
  const take = attempt(problem, async (files) => {
    if (files.length === 0) return;
    if (files.length > 1) throw new Error("Drop one file at a time.");
    const [body] = files;
    status.textContent = `Copying ${body.name}…`;
    try {
      await use(await api(`/api/tables?name=${encodeURIComponent(body.name)}`, { body, signal }));
    } finally {
      [status.textContent, input.value] = [hint, ""];
    }
  });
  const input = h("input", { type: "file", "aria-label": title, onchange: () => take([...input.files]) });
  const zone = h("label.drop-zone", input, h("b", title), status);
  // Anywhere on the page, since a near miss would make the browser leave for the file.
  for (const type of ["dragover", "dragleave", "drop"]) {
    const listener = (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type === "drop") take([...event.dataTransfer.files]);
    };
    addEventListener(type, listener, { signal });
  }
  return [zone, problem];
}

export const isUnfinished = ({ state }) => state === "queued" || state === "running";

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
