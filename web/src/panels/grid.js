import { fill, h, scroller } from "../dom.js";
import { downloadCsv } from "../download.js";
import { downloadButton } from "../icons.js";
import { pager } from "../pager.js";

export function grid({ title, header, rows, numeric, export_name, page, one_line }) {
  const align = (place) => (numeric.includes(place) ? "numeric" : null);
  const cell = (text, place) =>
    place === 0 ? h("th", { scope: "row", class: align(0) }, text) : h("td", { class: align(place) }, text);
  const body = h("tbody");
  const pages = pager(page ?? Infinity, "row", (shown) =>
    fill(
      body,
      shown.map((row) => h("tr", row.map(cell))),
    ),
  );
  pages.show(rows);
  const table = h(
    "table",
    { class: header.length > 8 ? "crowded" : null },
    h(
      "thead",
      h(
        "tr",
        header.map((name, place) => h("th", { scope: "col", class: align(place) }, name)),
      ),
    ),
    body,
  );
  table.classList.toggle("one-line", one_line);
  const frame = scroller(title || header[0], table);
  frame.classList.toggle("long", !page && rows.length > 45);
  const save = () => downloadCsv(export_name, [header, ...rows]);
  const actions = [
    export_name && downloadButton("Export table as CSV", save),
    page && rows.length > page && pages.element,
  ];
  return [frame, actions.some(Boolean) && h("div.actions", actions)];
}
