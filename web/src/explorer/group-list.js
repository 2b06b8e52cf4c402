import { sum } from "d3-array";
import { fill, h } from "../dom.js";
import { count, counted } from "../format.js";
import { swatch } from "../marks.js";

export function groupList({ groups: hierarchy }, model) {
  const { store } = model;
  if (!hierarchy.levels.length)
    return h("div.groups", h("div.card-head", h("h3", "Subgroups")), h("p.empty", hierarchy.empty));
  const [heading, list, note] = [h("h3", { "aria-live": "polite" }), h("ol.group-list"), h("p.hint")];
  let items = new Map();

  const stepper = (label, step) => {
    const button = h(
      "button",
      { type: "button", onclick: () => model.setLevel(store.state.level + step) },
      label,
    );
    store.watch(["level"], ({ level }) => (button.disabled = !hierarchy.levels[level + step]));
    return button;
  };

  function item(id, ...content) {
    const onclick = () => (store.state.selection?.group === id ? model.clear() : model.selectGroup(id));
    items.set(id, h("button.group", { type: "button", onclick }, content, h("span.overlap")));
    return h("li", items.get(id));
  }

  store.watch(["level"], ({ level }) => {
    const groups = model.groupsAt(level);
    const ungrouped = hierarchy.rows - sum(groups, (group) => group.size);
    items = new Map();
    heading.textContent = counted(groups.length, "subgroup");
    const grain =
      level === hierarchy.default
        ? ""
        : `${level < hierarchy.default ? "Coarser" : "Finer"} than the finding. `;
    note.textContent = `${grain}Bars: ${hierarchy.measure} with its 95% interval${hierarchy.overall === null ? "" : "; the tick is all rows"}.`;
    fill(
      list,
      groups.map((group) => item(group.id, summary(group, hierarchy))),
      ungrouped > 0 &&
        item(
          -1,
          h("span.group-head", swatch(-1), h("b", "No subgroup"), h("span.size", counted(ungrouped, "row"))),
        ),
    );
  });

  store.watch(["level", "selection", "focus"], ({ selection, focus }) => {
    const { ids, values } = model.groupField();
    const overlap = new Map();
    if (selection && selection.group === undefined) {
      values.forEach((place, point) => {
        if (selection.mask[point]) overlap.set(ids[place] ?? -1, (overlap.get(ids[place] ?? -1) ?? 0) + 1);
      });
    }
    const holder = focus && (model.groupOf(focus.point)?.id ?? -1);
    for (const [id, button] of items) {
      button.setAttribute("aria-pressed", selection?.group === id);
      button.setAttribute("aria-current", id === holder);
      const selected = overlap.has(id) ? `${count(overlap.get(id))} selected` : "";
      button.lastChild.textContent =
        id === holder ? `Holds ${model.rowName(focus.point).toLowerCase()}` : selected;
    }
    const shown = items.get(holder ?? selection?.group);
    if (
      shown &&
      (shown.offsetTop < list.scrollTop ||
        shown.offsetTop + shown.offsetHeight > list.scrollTop + list.clientHeight)
    ) {
      list.scrollTop = shown.offsetTop - 8;
    }
  });

  const levels =
    hierarchy.levels.length > 1 && h("div.segments", stepper("Coarser", -1), stepper("Finer", 1));
  return h("div.groups", h("div.card-head", heading, levels), note, list);
}

function summary(group, { domain: [least, most], overall }) {
  const along = (value) => 100 * Math.min(Math.max((value - least) / (most - least || 1), 0), 1);
  const [value, low, high] = group.estimate.map(along);
  return [
    h(
      "span.group-head",
      swatch(group.id - 1),
      h("b", `Subgroup ${group.id}`),
      group.cautions.map((caution) => h("span.caution", caution)),
      h("span.size", `${counted(group.size, "row")} · ${group.share}`),
    ),
    h(group.rule_fits ? "span.rule" : "span.rule.unfit", group.rule),
    h(
      "span.estimate",
      h(
        "span.interval",
        overall !== null && h("i.overall", { style: `left:${along(overall)}%` }),
        group.estimate[0] !== null && [
          h("i.range", { style: `left:${low}%;width:${high - low}%` }),
          h("i.dot", { style: `left:${value}%` }),
        ],
      ),
      h("span", h("b", group.short_outcome), group.outcome.slice(group.short_outcome.length)),
    ),
    h("span.print-only", group.details.join(" ")),
  ];
}
