import { max, range } from "d3-array";
import { h, svg } from "../dom.js";
import { clipped, count, number } from "../format.js";
import { cssColour } from "../marks.js";

const MOST_UNITS = 8;
const [RADIUS, PITCH, HEAD, LETTER] = [19, 46, 26, 6.8];
const signColour = (value) => cssColour(value < 0 ? 1 : 0);
const signed = (value, digits) => number(value, digits).replace("-", "−");
const strength = (value, largest) => Math.min(Math.abs(value) / largest, 1) || 0;

/** A number short enough to fit inside a unit. */
function brief(value) {
  const size = Math.abs(value);
  if (!Number.isFinite(value)) return "";
  if (size === 0) return "0";
  if (size < 0.001 || size >= 1e4) return value.toExponential(0);
  if (size < 0.1) return value.toFixed(3).replace("0.", ".");
  return size < 10 ? value.toFixed(2) : number(value);
}

export function network({ title, values, links, inputs, outputs }) {
  const shown = values.map((layer) => Math.min(layer.length, MOST_UNITS));
  const last = values.length - 1;
  const room = (names) =>
    RADIUS + 12 + LETTER * Math.min(max(names.slice(0, MOST_UNITS), (name) => name.length) ?? 0, 14);
  const [left, gap] = [room(inputs), Math.max(300 / last, 90)];
  const tall = Math.max(max(shown) * PITCH, 200);
  const [width, height] = [left + gap * last + room(outputs), HEAD + tall + 20];
  const at = (layer, unit) => [
    left + gap * layer,
    HEAD + tall / 2 + (unit - (shown[layer] - 1) / 2) * Math.min(tall / shown[layer], 90),
  ];
  const layerName = (layer) =>
    layer === 0 ? "Inputs" : layer === last ? "Outputs" : last > 2 ? `Hidden ${layer}` : "Hidden";
  const unitName = (layer, unit) =>
    (layer === 0 ? inputs[unit] : layer === last ? outputs[unit] : null) ??
    `${layerName(layer)}, unit ${unit + 1}`;

  const drawn = links.flatMap((matrix, layer) =>
    range(shown[layer]).flatMap((from) =>
      range(shown[layer + 1]).map((to) => ({
        layer,
        from,
        to,
        value: matrix[from * values[layer + 1].length + to],
      })),
    ),
  );
  const heaviest = max(drawn, ({ value }) => Math.abs(value));
  const link = ({ layer, from, to, value }) =>
    svg(
      "path",
      {
        class: "link-line",
        d: `M${at(layer, from)}L${at(layer + 1, to)}`,
        stroke: signColour(value),
        "stroke-width": 0.6 + 3.4 * strength(value, heaviest),
        "stroke-opacity": 0.25 + 0.6 * strength(value, heaviest),
        "stroke-dasharray": value < 0 ? "6 3" : null,
      },
      svg("title", `${unitName(layer, from)} → ${unitName(layer + 1, to)}: ${signed(value, 4)}`),
    );

  function unit(layer, place) {
    const value = values[layer][place];
    const share = strength(value, Math.max(1, max(values[layer], Math.abs)));
    const side = layer === 0 ? -1 : 1;
    return svg(
      "g",
      { class: "unit", transform: `translate(${at(layer, place)})` },
      svg("title", `${unitName(layer, place)}: ${signed(value, 4)}`),
      svg("circle", { r: RADIUS }),
      svg("circle", { r: RADIUS, style: `fill:${signColour(value)};fill-opacity:${0.5 * share}` }),
      svg("text", { y: 4, class: "amount" }, brief(value).replace("-", "−")),
      (layer === 0 || layer === last) &&
        svg(
          "text",
          { x: side * (RADIUS + 6), y: 4, style: `text-anchor:${side < 0 ? "end" : "start"}` },
          clipped(unitName(layer, place), 14),
        ),
    );
  }

  const note = (layer, y, text) => svg("text", { class: "note", x: at(layer, 0)[0], y }, text);
  const layers = values.map(({ length }, layer) => [
    note(layer, 13, layerName(layer)),
    range(shown[layer]).map((place) => unit(layer, place)),
    length > shown[layer] && note(layer, height - 4, `${count(length - shown[layer])} more`),
  ]);
  const key = (line, value, text) =>
    h("li", h("i.stroke", { style: `border-top:2px ${line} ${signColour(value)}` }), text);
  const box = { class: "network", viewBox: `0 0 ${width} ${height}`, style: `max-width:${1.15 * width}px` };
  return [
    svg("svg", { ...box, role: "img", "aria-label": title || "Network" }, drawn.map(link), layers),
    h(
      "ul.legend",
      key("solid", 1, "Positive"),
      key("dashed", -1, "Negative"),
      h("li.hint", `Thickest link: ${number(heaviest)}`),
    ),
  ];
}
