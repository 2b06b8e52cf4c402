import { h } from "../dom.js";
import { cssColour } from "../marks.js";

export function bars(panel) {
  const values = panel.span ?? panel.bars.map((bar) => bar.value);
  const lowest = Math.min(0, ...values);
  const share = (length) => `${(100 * length) / (Math.max(0, ...values) - lowest || 1)}%`;
  // Negative bars run leftwards from a common zero.
  const extent = (value) =>
    `margin-left:${share(Math.min(value, 0) - lowest)};width:${share(Math.abs(value))}`;
  const row = ({ label, value, text, style }) =>
    h(
      "li",
      h("span.name", { title: label }, label),
      h(
        "span.track",
        h("i", { class: value < 0 && "negative", style: `${extent(value)};background:${cssColour(style)}` }),
      ),
      h("span.numeric", text),
    );
  return h("ol.bars", panel.bars.map(row));
}
