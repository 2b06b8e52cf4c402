import { h, scroller } from "../dom.js";
import { downloadCsv } from "../download.js";
import { downloadButton } from "../icons.js";

export function grid({ title, header, rows, numeric, export_name }) {
  const align = (place) => (numeric.includes(place) ? "numeric" : null);
  const cell = (text, place) =>
    place === 0 ? h("th", { scope: "row", class: align(0) }, text) : h("td", { class: align(place) }, text);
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
    h(
      "tbody",
      rows.map((row) => h("tr", row.map(cell))),
    ),
  );
  const frame = scroller(title || header[0], table);
  frame.classList.toggle("long", rows.length > 45);
  const save = () => downloadCsv(export_name, [header, ...rows]);
  return [frame, export_name && h("div.actions", downloadButton("Export table as CSV", save))];
}
