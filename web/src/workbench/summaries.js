// Counting and averaging for the workbench's plots.
import { bisectRight, deviation, quantileSorted, range } from "d3-array";
import { edgeWriter } from "../format.js";

const MOST_NUMBER_LEVELS = 20;

/** [value, rows] pairs, commonest first. */
export function tally(points, valueOf) {
  const counts = new Map();
  for (const point of points) counts.set(valueOf(point), (counts.get(valueOf(point)) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || a[0] - b[0]);
}

/** Whether a value is one that the field's bins cover: not missing, infinite or far from the rest. */
export const inRange = ({ edges, value }, point) => value(point) >= edges[0] && value(point) <= edges.at(-1);

export const binOf = ({ edges }, value) => Math.min(bisectRight(edges, value), edges.length - 1) - 1;

/**
 * Splits rows by a field into at most `most` named groups, and one for the missing.
 * The groups come from all rows, so that filtering moves no colour.
 */
export function grouping(field, everyPoint, most) {
  if (!field) return { names: ["All rows"], of: () => 0, styles: [0] };
  const counts = tally(everyPoint, field.value);
  const present = counts.map(([value]) => value).filter((value) => !Number.isNaN(value));
  const few = field.levels || !field.edges || present.length <= Math.min(most, MOST_NUMBER_LEVELS);
  const { names, place } = few ? byValue(field, present, most) : byRange(field, most);
  const styles = range(names.length);
  if (present.length < counts.length) {
    names.push("(missing)");
    styles.push(-1);
  }
  const of = (point) => (Number.isNaN(field.value(point)) ? names.length - 1 : place(field.value(point)));
  return { names, of, styles };
}

function byValue(field, present, most) {
  const kept = present.slice(0, present.length > most ? most - 1 : most);
  if (!field.levels || present.length === 2) kept.sort((a, b) => a - b);
  const places = new Map(kept.map((value, place) => [value, place]));
  const others = present.length > kept.length ? [`(${present.length - kept.length} others)`] : [];
  return { names: [...kept.map(field.write), ...others], place: (value) => places.get(value) ?? kept.length };
}

function byRange({ edges, kind }, most) {
  const stride = Math.ceil((edges.length - 1) / most);
  const cuts = edges.slice(0, -1).filter((_, place) => place && place % stride === 0);
  const write = edgeWriter(edges, kind === "date");
  const names = cuts.map((cut, place) =>
    place ? `${write(cuts[place - 1])} to <${write(cut)}` : `< ${write(cut)}`,
  );
  return {
    names: [...names, cuts.length ? `≥ ${write(cuts.at(-1))}` : "any value"],
    place: (value) => bisectRight(cuts, value),
  };
}

/** The sorted finite values of `field` in each group. */
export function valuesByGroup(field, points, groups) {
  const lists = groups.names.map(() => []);
  for (const point of points)
    if (Number.isFinite(field.value(point))) lists[groups.of(point)].push(field.value(point));
  return lists.map((list) => Float64Array.from(list).sort());
}

/** Tukey's box: whiskers reach the last values within one and a half box lengths. */
export function box(sorted) {
  const [q1, median, q3] = [0.25, 0.5, 0.75].map((share) => quantileSorted(sorted, share));
  const within = (value) => value >= q1 - 1.5 * (q3 - q1) && value <= q3 + 1.5 * (q3 - q1);
  const inside = sorted.filter(within);
  const outliers = [...new Set(sorted.filter((value) => !within(value)))];
  return { q1, median, q3, low: inside[0], high: inside.at(-1), outliers, rows: sorted.length };
}

/** [x, density] along a range: a Gaussian kernel of Silverman's width, over finely binned values. */
export function density(sorted, low, high, steps = 200) {
  const step = (high - low) / steps;
  const values = sorted.filter((value) => value >= low && value <= high);
  if (!values.length) return [];
  const spread = (quantileSorted(values, 0.75) - quantileSorted(values, 0.25)) / 1.34 || Infinity;
  const width = Math.max(0.9 * Math.min(deviation(values) ?? 0, spread) * values.length ** -0.2, step);
  const counts = new Float64Array(steps + 1);
  for (const value of values) counts[Math.round((value - low) / step)]++;
  const scale = values.length * width * Math.sqrt(2 * Math.PI);
  const at = (place) =>
    counts.reduce(
      (total, rows, other) => total + rows * Math.exp(-0.5 * (((place - other) * step) / width) ** 2),
      0,
    );
  return range(steps + 1).map((place) => [low + place * step, at(place) / scale]);
}
