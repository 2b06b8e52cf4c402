import { max } from "d3-array";
import { fill, h } from "../dom.js";
import { counted, edgeWriter } from "../format.js";
import { cssColour } from "../marks.js";
import { pager } from "../pager.js";
import { colourKey } from "./plots.js";

const PAGE = 24;

export function cards(panel, { channels }) {
  const list = h("div.cards");
  const pages = pager(PAGE, "column", (page) => fill(list, page.map(card)));
  const search = h("input", {
    type: "search",
    placeholder: "Find a column",
    "aria-label": "Find a column",
    oninput() {
      const wanted = search.value.trim().toLowerCase();
      pages.show(
        panel.cards.filter(({ name, badge }) => name.toLowerCase().includes(wanted) || badge === wanted),
      );
    },
  });

  function card({ name, badge, summary, histogram, shares, facts, note }) {
    const { plottable, plotColumns } = channels.state;
    const onclick = () => plotColumns(name, panel.against);
    return h(
      "article.card",
      h(
        "header",
        h(
          "h3",
          { title: name },
          plottable?.has(name) ? h("button.link", { type: "button", onclick }, name) : name,
        ),
        h("span.badge", { "data-badge": badge }, badge),
      ),
      h("p.hint", summary),
      histogram && bins(...histogram),
      shares.length > 0 && h("ul.shares", shares.map(share)),
      facts.length > 0 &&
        h(
          "dl",
          facts.map(([label, value]) => h("div", h("dt", label), h("dd", value))),
        ),
      note && h("p.hint.note", note),
    );
  }

  function share([label, text, parts, gap, detail]) {
    const part = (length, place) =>
      h("i", {
        style: `width:${100 * length}%;margin-left:${100 * gap}%;background:${cssColour(panel.legend[place]?.[1] ?? 0)}`,
      });
    return h(
      "li",
      { title: `${label}: ${text}${detail && ` (${detail})`}` },
      h("span.name", label),
      h("span.track", parts.map(part)),
      h("span.numeric", text),
    );
  }

  channels.watch(["plottable"], () => pages.show(panel.cards));
  return [h("div.controls", search, h("ul.legend", panel.legend.map(colourKey)), pages.element), list];
}

function bins(edges, counts, dates) {
  const [tallest, write] = [max(counts), edgeWriter(edges, dates)];
  const bin = (rows, place) =>
    h(
      "span",
      { title: `${write(edges[place])} to under ${write(edges[place + 1])}: ${counted(rows, "row")}` },
      rows > 0 && h("i", { style: `height:${(100 * rows) / tallest}%` }),
    );
  return h(
    "div.spark",
    h("div.bins", { role: "img", "aria-label": "Histogram" }, counts.map(bin)),
    h("div.ends", h("small", write(edges[0])), h("small", write(edges.at(-1)))),
  );
}
