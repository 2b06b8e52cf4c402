// Where a plot's values lie on screen, and the axes that say so.
import { ticks, tickStep } from "d3-array";
import { svg } from "../dom.js";
import { clipped, percent } from "../format.js";

export const MARGIN = { left: 58, right: 8, top: 6, bottom: 42 };

/** The span on axis "x" or "y" that holds every one of the plots. */
export function spanOf(plots, axis) {
  let [low, high] = [Infinity, -Infinity];
  const include = (value) => {
    if (!Number.isFinite(value)) return;
    if (value < low) low = value;
    if (value > high) high = value;
  };
  const free = plots.filter((plot) => !plot[axis].domain?.every(Number.isFinite));
  const marks = free.flatMap((plot) => plot.marks);
  for (const values of new Set(marks.map((mark) => mark[axis]))) values.forEach(include);
  if (low <= high && !marks.some((mark) => mark.kind === "Regions")) {
    const margin = 0.05 * (high - low);
    [low, high] = [low - margin, high + margin];
  }
  for (const plot of plots) plot[axis].domain?.forEach(include);
  if (low > high) return [0, 1];
  const spare = low === high ? Math.abs(low) / 10 || 1 : 0;
  return [low - spare, high + spare];
}

/** Whether the axis counts something, such as steps, so that ticks between whole numbers would mean nothing. */
export function isWhole(plots, axis) {
  const arrays = [...new Set(plots.flatMap((plot) => plot.marks.map((mark) => mark[axis])))];
  return arrays.length > 0 && arrays.every((values) => values.every(Number.isInteger));
}

export function cameraFor([[left, right], [bottom, top]], width, height, zoom, equal) {
  let [fitX, fitY] = [width / (right - left), height / (top - bottom)];
  if (equal) fitX = fitY = Math.min(fitX, fitY);
  const [middleX, middleY] = [(left + right) / 2, (bottom + top) / 2];
  const [scaleX, scaleY] = [zoom.k * fitX, -zoom.k * fitY];
  const [shiftX, shiftY] = zoom.apply([width / 2, height / 2]);
  return {
    width,
    height,
    toX: (value) => (value - middleX) * scaleX + shiftX,
    toY: (value) => (value - middleY) * scaleY + shiftY,
    fromX: (pixel) => (pixel - shiftX) / scaleX + middleX,
    fromY: (pixel) => (pixel - shiftY) / scaleY + middleY,
  };
}

/** Grid lines, ticks and labels, with the origin at the top left of the marks. */
export function axes(plot, camera, counts) {
  const { width, height, toX, toY, fromX, fromY } = camera;
  const across = labelledTicks(plot.x, fromX(0), fromX(width), width / 90, counts.x);
  const lanes = (plot.lanes ?? []).map((name, lane) => [name, toY(0.2 - lane) - 5]);
  const up = lanes.length ? [] : labelledTicks(plot.y, fromY(height), fromY(0), height / 60, counts.y);
  const left = Math.max(MARGIN.left, 26 + 6.6 * Math.max(...up.map(([, text]) => text.length)));
  const rules = [
    ...across.map(([value]) => `M${Math.round(toX(value)) + 0.5},0V${height}`),
    ...up.map(([value]) => `M0,${Math.round(toY(value)) + 0.5}H${width}`),
  ];
  const title = (text, room, transform) =>
    svg("text", { class: "axis-title", transform }, clipped(text, Math.floor(room / 6.2)));
  return [
    svg("path", { class: "rules", d: rules.join("") }),
    across.map(([value, text]) => svg("text", { class: "x-tick", x: toX(value), y: height + 16 }, text)),
    up.map(([value, text]) => svg("text", { class: "y-tick", x: -7, y: toY(value) + 4 }, text)),
    lanes
      .filter(([, y]) => y > 8 && y < height)
      .map(([name, y]) => svg("text", { class: "lane", x: 4, y }, clipped(name, Math.floor(width / 6.2)))),
    title(plot.x.label, width + 40, `translate(${width / 2},${height + 36})`),
    title(plot.y.label, height + 40, `translate(${10 - left},${height / 2}) rotate(-90)`),
  ];
}

function labelledTicks(axis, low, high, wanted, whole) {
  const count = Math.max(wanted, 3);
  const power = Math.floor(Math.log10(tickStep(low, high, count)));
  const largest = Math.floor(Math.log10(Math.max(Math.abs(low), Math.abs(high))));
  const write = (value) => {
    if (axis.percent && power >= -2) return percent(value);
    if (value === 0) return "0";
    if (largest > 11 || largest < -4) return value.toExponential(Math.min(Math.max(largest - power, 0), 15));
    const notation = power >= 3 && largest >= 5 ? "compact" : "standard";
    return value.toLocaleString("en-US", {
      notation,
      maximumSignificantDigits: 15,
      useGrouping: largest > 3,
    });
  };
  const all = ticks(low, high, count);
  const wholes = all.filter(Number.isInteger);
  return (whole && high - low > 1 && wholes.length > 1 ? wholes : all).map((value) => [
    value,
    write(value).replace("-", "−"),
  ]);
}
