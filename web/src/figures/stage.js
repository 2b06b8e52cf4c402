// The panels of a player's current frame. A plot lives on from frame to frame; other panels are drawn anew.
import { extent, greatest, group, range } from "d3-array";
import { h } from "../dom.js";
import { livePlot } from "./plot.js";

export function createStage(frames, context) {
  const element = h("div.panels.stage");
  const slots = frames.map((frame) => keyed(frame.panels.map(asPlot)));
  const families = group(slots.flat(), (slot) => slot.key);
  for (const family of families.values()) if (family[0].record.kind === "Bars") shareScale(family);
  const plots = new Map();
  let [latest, lifetime] = [0, new AbortController()];
  context.signal.addEventListener("abort", () => lifetime.abort());

  function plotPanel({ key, record }) {
    if (!plots.has(key)) {
      const live = livePlot(
        families.get(key).map((slot) => slot.record),
        context,
      );
      const [title, caption] = [h("h3"), h("p.caption")];
      const box = h("div.panel", { "data-kind": "Plot" }, title, live.elements, caption);
      plots.set(key, { live, title, caption, box });
    }
    const { title, caption, box } = plots.get(key);
    [title.textContent, caption.textContent, box.dataset.width] = [
      record.title,
      record.caption,
      record.width,
    ];
    box.toggleAttribute("data-tall", record.tall);
    return box;
  }

  async function show(place, glide) {
    const [turn, next] = [++latest, new AbortController()];
    const onPlaced = []; // for panels that must measure themselves before the stage does
    const boxes = await Promise.all(
      slots[place].map((slot) =>
        slot.record.kind === "Plot"
          ? plotPanel(slot)
          : context.panel(slot.record, { ...context, signal: next.signal, onPlaced }),
      ),
    );
    if (turn !== latest) return next.abort();
    lifetime.abort();
    lifetime = next;
    // Panels that stay are not touched, so that they keep the focus and any drag.
    for (const child of [...element.children]) if (!boxes.includes(child)) child.remove();
    boxes.forEach(
      (box, i) => element.children[i] === box || element.insertBefore(box, element.children[i] ?? null),
    );
    for (const { key, record } of slots[place]) plots.get(key)?.live.show(record, glide);
    for (const arrange of onPlaced) arrange();
    if (element.offsetHeight) element.style.minHeight = `${element.offsetHeight}px`;
  }

  /** Makes room for the frames likely to be tallest, so that the page below holds still. */
  async function reserve(place) {
    element.style.minHeight = "";
    const fullest = greatest(range(slots.length), (each) => bulk(slots[each]));
    for (const each of new Set([0, fullest, slots.length - 1])) await show(each);
    await show(place);
  }

  return { element, show, reserve };
}

/** Plots with the same axes are the same plot in every frame. */
function keyed(records) {
  const seen = new Map();
  return records.map((record) => {
    const name = JSON.stringify([record.kind, record.x?.label, record.y?.label, record.bars && record.title]);
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return { key: `${name} ${seen.get(name)}`, record };
  });
}

/** Bars under one title keep one scale, so that they are seen to grow. */
function shareScale(family) {
  const span = extent(family.flatMap(({ record }) => record.bars.map((bar) => bar.value)));
  for (const slot of family) slot.record = { ...slot.record, span };
}

function bulk(slots) {
  const lines = ({ rows, bars, nodes, paragraphs, figures }) =>
    (rows ?? bars ?? nodes ?? paragraphs ?? figures)?.length ?? 10;
  return slots.reduce((total, { record }) => total + 3 + lines(record), 0);
}

/** Plain lines become a live plot, whose axes hold still. */
function asPlot(record) {
  if (record.kind !== "Lines" || record.lines.some((line) => line.interval)) return record;
  const marks = record.lines.map((line) => ({ ...line, kind: "Stroke", width: 1 }));
  const legend = record.lines.map(({ name, style }) => [name, style]);
  return { ...record, kind: "Plot", marks, legend, equal: false, emoji: [] };
}
