import { h, onResize, scroller } from "../dom.js";
import { cssColour, swatch } from "../marks.js";

const LEAF_WIDTH = 104;

/** Nested lists, spread from the top down where the leaves fit, and indented otherwise. */
export function tree({ title, nodes }, { signal, onPlaced }) {
  const roots = h("ul");
  const items = [];
  for (const { parent, edge, label, detail, style, highlighted } of nodes) {
    const box = h(
      "div.node",
      { style: style < 0 ? null : `--tint:${cssColour(style)}`, "aria-current": highlighted && "step" },
      h("b", style >= 0 && swatch(style), label),
      detail && h("small", detail),
    );
    const item = h("li", h("div.branch", edge && h("span.edge", edge), box));
    item.classList.toggle("on-path", highlighted);
    const above = items[parent];
    (above ? (above.children[1] ?? above.appendChild(h("ul"))) : roots).append(item);
    items.push(item);
  }
  const leaves = items.filter((item) => item.children.length === 1).length;
  const [ruler, drawing] = [h("div"), h("div.tree.spread", roots)];
  const view = scroller(title || "Tree", drawing);

  function arrange() {
    drawing.classList.toggle("spread", leaves * LEAF_WIDTH <= ruler.clientWidth);
    const end = items[nodes.findLastIndex((node) => node.highlighted)];
    if (end)
      view.scrollTop +=
        end.getBoundingClientRect().top - view.getBoundingClientRect().top - view.clientHeight / 2;
  }
  onResize(ruler, signal, arrange);
  onPlaced?.push(arrange);
  return h("div", ruler, view);
}
