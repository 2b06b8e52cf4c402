// Each column as it was read, with its kind and its part in the map.
import { fill, h } from "../../dom.js";
import { count, counted } from "../../format.js";
import { button, choice, LABELS } from "./parts.js";

const KINDS = { number: "Number", category: "Category", date: "Date", text: "Text", id: "Identifier" };
const PARTS = ["ignore", "keep", "id"];
const AT_ONCE = 40;

export function columnList(reading, options, refresh) {
  const list = h("ul.column-list");
  const search = h("input", { type: "search", placeholder: "Find a column", "aria-label": "Find a column" });
  const more = button("", () => draw(limit + 5 * AT_ONCE));
  const lead = h(
    "p.hint",
    "Leave out whatever would not be known when a prediction is needed. Only the plainest give-aways are left out for you.",
  );
  const element = h("section.panel", { hidden: true }, h("h2", "Columns"), lead, search, list, more);
  let [columns, limit, outcome] = [[], AT_ONCE, null];
  search.oninput = () => draw(AT_ONCE);
  search.onkeydown = (event) => event.key !== "Enter"; // which would start the map

  function draw(most) {
    const found = columns.filter(({ name }) => name.toLowerCase().includes(search.value.toLowerCase()));
    fill(list, found.length ? found.slice(0, most).map(entry) : h("li", "No column has that in its name."));
    more.textContent = `Show more of the ${counted(found.length, "column")}`;
    [limit, more.hidden] = [most, found.length <= most];
  }

  function setPart(name, part) {
    for (const key of PARTS)
      options[key] = [
        ...(options[key] ?? []).filter((other) => other !== name),
        ...(key === part ? [name] : []),
      ];
  }

  function whyBarred(name) {
    if (outcome?.follow_up?.includes(name)) return "a follow-up time, which is not known in advance";
    return Object.hasOwn(outcome?.telltales ?? {}, name) && outcome.telltales[name];
  }

  function entry({ name, kind, reason, missing, first }) {
    const role = ["target", "group", "time"].find((key) => options[key] === name);
    if (role) setPart(name, role === "group" && options.id?.includes(name) ? "id" : "");
    const setKind = (chosen) => {
      const others = Object.entries(reading.kinds ?? {}).filter(([other]) => other !== name);
      reading.kinds = Object.fromEntries(chosen ? [...others, [name, chosen]] : others);
      refresh();
    };
    const told = Object.hasOwn(reading.kinds ?? {}, name) ? reading.kinds[name] : "";
    const kinds = [["", told ? "Automatic" : `${KINDS[kind] ?? "Empty"} (found)`], ...Object.entries(KINDS)];
    const barred = !role && whyBarred(name);
    const usable = ["number", "category", "date"].includes(kind) && !barred;
    const parts = [["", usable ? "Use" : "Not used"], ...PARTS.map((key) => [key, LABELS[key]])];
    const part = PARTS.find((key) => options[key]?.includes(name));
    const facts = [missing > 0 && `${count(missing)} missing`, barred || reason];
    const onPart = (chosen) => {
      setPart(name, chosen);
      refresh();
    };
    return h(
      "li",
      h("div", h("b", name), h("small", facts.filter(Boolean).join(" · "))),
      h("span.first-cells", first.map((cell) => cell || "–").join(" · ")),
      choice(kinds, told, setKind, `Read ${name} as`),
      role ? h("span.column-role", LABELS[role]) : choice(parts, part, onPart, `Use of ${name}`),
    );
  }

  return {
    element,
    show(read) {
      ({ columns, outcome } = read);
      [element.hidden, search.hidden] = [false, columns.length <= 15];
      if (search.hidden) search.value = "";
      draw(limit);
    },
  };
}
