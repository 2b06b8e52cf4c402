import { fill, h, scroller } from "../dom.js";
import { downloadCsv } from "../download.js";
import { count } from "../format.js";
import { downloadButton } from "../icons.js";
import { pager } from "../pager.js";

const PAGE = 8;
const MOST_COLUMNS = 60;

export function matchingRows(name, fields, positions, store) {
  const [head, body] = [h("tr"), h("tbody")];
  let shown = fields;
  const cell = (field, point) =>
    h(field.levels ? "td" : "td.numeric", field.text(point) || h("span.hint", "–"));
  const line = (point) =>
    h(
      "tr",
      h("th.numeric", { scope: "row" }, count(positions[point] + 1)),
      shown.map((field) => cell(field, point)),
    );
  const pages = pager(PAGE, "row", (page) => fill(body, page.map(line)));
  store.watch(["points", "x", "y", "split"], ({ points, x, y, split }) => {
    if (fields.length > MOST_COLUMNS)
      shown = [...new Set([x, y, split, ...fields])].filter(Boolean).slice(0, MOST_COLUMNS);
    const heading = (field) => h(field.levels ? "th" : "th.numeric", { scope: "col" }, field.name);
    fill(head, h("th.numeric", { scope: "col" }, "Row"), shown.map(heading));
    pages.show(points);
  });
  const save = () =>
    downloadCsv(`${name}-rows`, [
      fields.map((field) => field.name),
      ...store.state.points.map((point) => fields.map((field) => field.cell(point))),
    ]);
  pages.element.append(downloadButton("CSV", save));
  const limit =
    fields.length > MOST_COLUMNS && h("span.hint", `${MOST_COLUMNS} of ${count(fields.length)} columns`);
  return h(
    "div.matching",
    h("div.controls", h("h3", "Matching rows"), limit, pages.element),
    scroller("Matching rows", h("table", h("thead", head), body)),
  );
}
