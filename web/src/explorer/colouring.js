// A field turned into each point's colour and symbol, and the legend that explains them.
import { quantileSorted, range } from "d3-array";
import { colourOf, RAMP_START, RAMP_STEPS, symbolOf } from "../marks.js";

const MOST_LEVELS = 90; // beyond that, colour and symbol pairs would repeat
const MOST_SHAPE_CLASSES = 9;

export function colouringBy(field, outcome) {
  const blank = () => new Uint8Array(field.values.length);
  const colouring = { field, byGroup: field.role === "group", colours: blank(), symbols: blank() };
  return { ...colouring, ...(field.levels ? byLevel(colouring) : byAmount(colouring, outcome)) };
}

function byLevel({ field, byGroup, colours, symbols }) {
  const counts = new Uint32Array(field.levels.length);
  for (const level of field.values) if (level >= 0) counts[level]++;
  let shown = range(counts.length);
  const tooMany = shown.length > MOST_LEVELS && !byGroup;
  if (tooMany) shown = shown.sort((a, b) => counts[b] - counts[a]).slice(0, 30);
  const styles = new Int32Array(counts.length).fill(-1);
  shown.forEach((level, place) => (styles[level] = tooMany ? place : field.styleOf(level)));
  const styleAt = (point) => styles[field.values[point]] ?? -1;
  let rest = 0;
  for (let point = 0; point < colours.length; point++) {
    colours[point] = colourOf(styleAt(point));
    symbols[point] = symbolOf(styleAt(point));
    rest += styleAt(point) < 0;
  }
  const entries = shown.map((level) => ({
    label: field.levels[level],
    style: styles[level],
    count: counts[level],
    includes: (point) => field.values[point] === level,
  }));
  const label = tooMany ? "Other or missing" : noneLabel(field);
  if (rest && field.role !== "source")
    entries.push({ label, style: -1, count: rest, includes: (point) => styleAt(point) < 0 });
  return { entries };
}

/** Colour follows the amount, and symbols go on showing the outcome's class. */
function byAmount({ field, colours, symbols }, outcome) {
  const amounts = Float64Array.from(colours, (_, point) => field.value(point));
  const sorted = amounts.filter(Number.isFinite).sort();
  const [least, most] = [sorted[0], sorted.at(-1)];
  // A few extreme values would otherwise leave every other point the same colour.
  let [low, high] = [0.01, 0.99].map((share) => quantileSorted(sorted, share));
  if (!(high > low) || high - low > 0.6 * (most - least)) [low, high] = [least, most];
  const shaped = outcome.levels?.length <= MOST_SHAPE_CLASSES;
  let [missing, unlabelled] = [0, 0];
  amounts.forEach((amount, point) => {
    const step = Math.round((RAMP_STEPS - 1) * Math.min(Math.max((amount - low) / (high - low || 1), 0), 1));
    const style = Number.isNaN(amount) ? -1 : shaped ? outcome.styleOf(outcome.value(point)) : 0;
    colours[point] = Number.isNaN(amount) ? 0 : RAMP_START + step;
    symbols[point] = symbolOf(style);
    if (Number.isNaN(amount)) missing++;
    else if (style < 0) unlabelled++;
  });
  const entries = (shaped ? outcome.levels : []).map((name, level) => ({
    label: `${outcome.name}: ${name}`,
    style: outcome.styleOf(level),
    shapeOnly: true,
  }));
  if (unlabelled) entries.push({ label: "No outcome", style: -1, shapeOnly: true });
  if (missing) {
    const includes = (point) => Number.isNaN(amounts[point]);
    entries.push({ label: noneLabel(field), style: -1, count: missing, includes });
  }
  const ramp = sorted.length > 0 && {
    low: (low > least ? "≤ " : "") + field.rounded(low),
    high: (high < most ? "≥ " : "") + field.rounded(high),
  };
  return { entries, ramp };
}

function noneLabel({ role }) {
  return { group: "No subgroup", outcome: "No outcome", error: "No outcome" }[role] ?? "Missing";
}
