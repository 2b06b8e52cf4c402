// A square to paint points on with a mouse, finger, pen or the keyboard.
import { range } from "d3-array";
import { fill, h, svg } from "../../dom.js";
import { counted } from "../../format.js";
import { cssColour, swatch, symbolOf, SYMBOLS } from "../../marks.js";
import { CLASSES, MOST_POINTS, SIDE } from "./state.js";

const SPACING = 0.3; // along a drag
const SPRAY = 0.45;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const onPad = (value) => Math.round(100 * Math.min(Math.max(value, 0), SIDE)) / 100;

/** `onchange` gets the points after each stroke, undo or clearing. */
export function createPainter(points, onchange) {
  const earlier = [];
  let [chosen, withClasses, stroke, cursor] = [CLASSES[0], true, null, [SIDE / 2, SIDE / 2]];
  const dots = svg("g");
  const cross = svg("path", { class: "cursor", d: "M-.3 0h.6M0-.3v.6" });
  const grid = range(1, SIDE).map((at) => `M${at} 0V${SIDE}M0 ${at}H${SIDE}`);
  const pad = svg(
    "svg",
    {
      class: "paint-pad",
      viewBox: `0 0 ${SIDE} ${SIDE}`,
      tabindex: 0,
      role: "application",
      "aria-label": "Painting area: arrow keys move, Enter adds a point",
      onpointerdown,
      onpointermove,
      onpointerup: endStroke,
      onpointercancel: endStroke,
      onkeydown,
      // Otherwise a quick stroke counts as a fling, and the next tap only stops it.
      ontouchstart: (event) => event.preventDefault(),
    },
    svg("path", { class: "rules", d: grid.join("") }),
    dots,
    cross,
  );
  const brushes = CLASSES.map((name, style) =>
    h(
      "button",
      { type: "button", "aria-label": `Class ${name}`, onclick: () => choose(name) },
      swatch(style),
      name,
    ),
  );
  const palette = h("div.segments", { role: "group", "aria-label": "Class to paint" }, brushes);
  const undoButton = h("button", { type: "button", onclick: undo }, "Undo");
  const clearButton = h("button", { type: "button", onclick: () => replace([]) }, "Clear");
  const tally = h("span.hint", { role: "status" });

  function choose(name) {
    chosen = name;
    draw();
  }

  function draw() {
    // A learner numbers only the classes that it meets, so the replay's colours follow this order too.
    const used = CLASSES.filter((name) => name === chosen || points.some((point) => point[2] === name));
    const order = [...used, ...CLASSES.filter((name) => !used.includes(name))];
    const mark = ([x, y, name]) => {
      const style = withClasses ? order.indexOf(name) : 0;
      const transform = `translate(${x} ${SIDE - y}) scale(0.12)`;
      return svg("path", { d: SYMBOLS[symbolOf(style)], fill: cssColour(style), transform });
    };
    fill(dots, points.map(mark));
    brushes.forEach((brush, place) => {
      brush.setAttribute("aria-pressed", CLASSES[place] === chosen);
      brush.firstChild.replaceWith(swatch(order.indexOf(CLASSES[place])));
    });
    cross.setAttribute("transform", `translate(${cursor[0]} ${SIDE - cursor[1]})`);
    palette.hidden = !withClasses;
    undoButton.disabled = clearButton.disabled = !points.length;
    undoButton.disabled &&= !earlier.length;
    tally.textContent = counted(points.length, "point") + (points.length < MOST_POINTS ? "" : ": full");
  }

  function add([x, y]) {
    if (points.length < MOST_POINTS) points = [...points, [onPad(x), onPad(y), chosen]];
    draw();
  }

  function replace(next) {
    earlier.push(points);
    points = next;
    draw();
    onchange(points);
  }

  /** Points that came with the address have no strokes, so they go one at a time. */
  function undo() {
    points = earlier.pop() ?? points.slice(0, -1);
    draw();
    onchange(points);
  }

  function placeOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(pad.getScreenCTM().inverse());
    return [x, SIDE - y];
  }

  function onpointerdown(event) {
    if (stroke || event.button !== 0) return;
    pad.setPointerCapture(event.pointerId);
    earlier.push(points);
    stroke = { pointer: event.pointerId, last: placeOf(event) };
    add(stroke.last);
  }

  function onpointermove(event) {
    if (stroke?.pointer !== event.pointerId) return;
    const place = placeOf(event);
    if (place.some((value) => value < 0 || value > SIDE)) return;
    if (Math.hypot(place[0] - stroke.last[0], place[1] - stroke.last[1]) < SPACING) return;
    stroke.last = place;
    add(place.map((value) => value + SPRAY * (2 * Math.random() - 1)));
  }

  function endStroke(event) {
    if (stroke?.pointer !== event.pointerId) return;
    stroke = null;
    onchange(points);
  }

  function onkeydown(event) {
    const { key } = event;
    if (key in ARROWS) {
      cursor = cursor.map((value, axis) => onPad(value + ARROWS[key][axis] / 4));
      draw();
    } else if (key === "Enter" || key === " ")
      replace([...points, [...cursor, chosen]].slice(0, MOST_POINTS));
    else if (key === "z" && (event.ctrlKey || event.metaKey)) undo();
    else return;
    event.preventDefault();
  }

  return {
    element: h("div.painter", palette, pad, h("div.actions", undoButton, clearButton, tally)),
    showClasses(show) {
      withClasses = show;
      draw();
    },
  };
}
