import { fill, h } from "../dom.js";
import { clipped } from "../format.js";

export const labelled = (text, control) => h("label.field", h("span", text), control);

/** A menu of `fields`, which calls back with the chosen one, or with null for the entry named `none`. */
export function fieldMenu(label, fields, none, choose) {
  const menu = h("select", { "aria-label": label, onchange: () => choose(fields[menu.value] ?? null) });
  fill(
    menu,
    none && h("option", { value: -1 }, none),
    fields.map((field, place) => h("option", { value: place }, clipped(field.name, 60))),
  );
  return { element: menu, show: (field) => (menu.value = fields.indexOf(field)) };
}
