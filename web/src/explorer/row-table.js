import { range } from "d3-array";
import { fill, h, scroller } from "../dom.js";
import { count, counted } from "../format.js";
import { downloadButton, iconButton } from "../icons.js";
import { swatch } from "../marks.js";
import { readField } from "./fields.js";
import { searchTest } from "./search.js";
import { exportRows } from "./selection-panel.js";

const PAGE = 8;

export function rowTable(panel, model) {
  const { store } = model;
  const rowNumber = readField({
    name: "Row",
    kind: "number",
    values: Int32Array.from(model.rows, model.rowNumber),
  });
  const columns = () => [
    ...[rowNumber, ...model.sources, ...model.ids, model.outcome, ...model.predictions],
    ...(model.groupsAt(0).length ? [model.groupField()] : []),
    ...[...model.inputs, ...model.flags],
  ];
  let [points, first, sort] = [[], 0, { place: 0, direction: 1 }];

  const [head, body, status] = [h("tr"), h("tbody"), h("span.hint", { role: "status" })];
  const search = h("input", {
    type: "search",
    placeholder: "Search, or type: column > 60",
    "aria-label": "Search rows",
    oninput: refilter,
  });
  const selectMatches = h("button", { type: "button", onclick: selectFound }, "Select on the map");
  const previous = iconButton("previous", "Previous rows", () => show(first - PAGE));
  const next = iconButton("next", "Next rows", () => show(first + PAGE));

  function selectFound() {
    const [found, name] = [new Set(points), `Search: ${search.value}`];
    search.value = "";
    model.select(name, (point) => found.has(point));
  }

  function refilter() {
    const [test, mask] = [searchTest(search.value, columns()), store.state.selection?.mask];
    points = range(model.rows.length).filter((point) => (!mask || mask[point]) && (!test || test(point)));
    const { value } = columns()[sort.place];
    const missingLast = (a, b) => Number.isNaN(value(a)) - Number.isNaN(value(b));
    const newFirst = (a, b) => model.isTraining(a) - model.isTraining(b);
    points.sort(
      (a, b) => newFirst(a, b) || missingLast(a, b) || sort.direction * (value(a) - value(b)) || a - b,
    );
    selectMatches.hidden = !test || !points.length;
    [...head.children].forEach((cell, place) =>
      cell.setAttribute(
        "aria-sort",
        place !== sort.place ? "none" : sort.direction > 0 ? "ascending" : "descending",
      ),
    );
    show(0);
  }

  function show(start) {
    first = start;
    const page = points.slice(first, first + PAGE);
    fill(body, page.map(row));
    const total = counted(points.length, store.state.selection ? "selected row" : "row");
    status.textContent = page.length
      ? `${count(first + 1)}–${count(first + page.length)} of ${total}`
      : "No rows match";
    previous.disabled = first === 0;
    next.disabled = first + PAGE >= points.length;
    markOpenCase();
  }

  function markOpenCase() {
    [...body.children].forEach((line, place) =>
      line.setAttribute("aria-current", points[first + place] === store.state.focus?.point),
    );
  }

  function row(point) {
    const cell = (field) => {
      const marked =
        field.levels && (field.role === "outcome" || field.role === "group") && field.text(point);
      const text = field.text(point);
      return h(
        field.levels ? "td" : "td.numeric",
        { title: text.length > 24 ? text : null, "data-role": field.role },
        marked && swatch(field.styleOf(field.value(point))),
        text || h("span.hint", "–"),
      );
    };
    return h(
      "tr",
      {
        onclick: () => model.openCase(point === store.state.focus?.point ? -1 : point),
        onpointerenter: () => store.set({ hovered: point }),
        onpointerleave: () => store.set({ hovered: -1 }),
      },
      h(
        "th.numeric",
        { scope: "row" },
        h(
          "button.link",
          { type: "button", "aria-label": `Open ${model.rowName(point)}` },
          rowNumber.text(point),
        ),
      ),
      columns().slice(1).map(cell),
    );
  }

  const heading = (field, place) => {
    const onclick = () => {
      sort = { place, direction: sort.place === place ? -sort.direction : 1 };
      refilter();
    };
    return h(
      field.levels ? "th" : "th.numeric",
      { scope: "col" },
      h("button.sorter", { type: "button", onclick }, field.name),
    );
  };
  fill(head, columns().map(heading));
  store.watch(["selection", "level"], refilter);
  store.watch(["focus"], ({ focus }) => {
    const place = focus ? points.indexOf(focus.point) : -1;
    if (place >= 0 && place - (place % PAGE) !== first) show(place - (place % PAGE));
    markOpenCase();
  });

  const save = () => exportRows(`${panel.export_name}-rows`, model, points);
  return h(
    "div.rows",
    h(
      "div.toolbar",
      h("h3", "Rows"),
      search,
      selectMatches,
      h("div.pager", status, h("div.segments", previous, next), downloadButton("CSV", save)),
    ),
    scroller("Rows", h("table", h("thead", head), body)),
  );
}
