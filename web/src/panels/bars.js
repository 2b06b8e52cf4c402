import { h } from "../dom.js";
import { cssColour } from "../marks.js";

export function bars(panel) {
  const longest = Math.max(...panel.bars.map((bar) => bar.value)) || 1;
  const row = ({ label, value, text, style }) =>
    h(
      "li",
      h("span.name", { title: label }, label),
      h(
        "span.track",
        h("i", { style: `width:${(100 * Math.max(value, 0)) / longest}%;background:${cssColour(style)}` }),
      ),
      h("span.numeric", text),
    );
  return h("ol.bars", panel.bars.map(row));
}
