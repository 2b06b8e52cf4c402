// How selected rows differ from the rest, by counting and averaging.
import { digitsToPart, percent } from "../format.js";

/** The standardised difference in a field's mean, or in its most different level; null if a side is empty. */
export function difference(field, mask) {
  return field.levels ? inLevels(field, mask) : inMeans(field, mask);
}

/** The share of one level inside and outside the selection. */
export function inLevels(field, mask, only = null) {
  const counts = [0, 1].map(() => new Uint32Array(field.levels.length));
  const totals = [0, 0];
  field.values.forEach((level, point) => {
    if (level < 0) return;
    counts[mask[point]][level]++;
    totals[mask[point]]++;
  });
  if (!totals[0] || !totals[1]) return null;
  let best = null;
  field.levels.forEach((name, level) => {
    const [outside, inside] = [0, 1].map((side) => counts[side][level] / totals[side]);
    const overall = (counts[0][level] + counts[1][level]) / (totals[0] + totals[1]);
    const size = (inside - outside) / (Math.sqrt(overall * (1 - overall)) || 1);
    // Of two levels that say the same thing, prefer the one that the selection has more of.
    const rank = Math.abs(inside - outside) * (size > 0 ? 1.25 : 1);
    if ((only === null || only === level) && !(best?.rank >= rank)) {
      best = {
        name: `${field.name}: ${name}`,
        inside: percent(inside),
        outside: percent(outside),
        size,
        rank,
      };
    }
  });
  return best;
}

/** The share of empty cells, which can be all that sets a selection apart. */
export function inMissing(field, mask) {
  const values = Int8Array.from(mask, (_, point) => Number.isNaN(field.value(point)));
  return inLevels({ name: field.name, levels: ["", "missing"], values }, mask, 1);
}

function inMeans(field, mask) {
  const [counts, sums] = [[0, 0], [0, 0]]; // prettier-ignore
  let [origin, squares] = [null, 0];
  for (let point = 0; point < mask.length; point++) {
    const value = field.value(point);
    if (!Number.isFinite(value)) continue;
    origin ??= value; // sums near zero keep their precision
    counts[mask[point]]++;
    sums[mask[point]] += value - origin;
    squares += (value - origin) ** 2;
  }
  if (!counts[0] || !counts[1]) return null;
  const [outside, inside] = [sums[0] / counts[0], sums[1] / counts[1]];
  const digits = digitsToPart(origin + inside, origin + outside);
  const total = counts[0] + counts[1];
  const spread = Math.sqrt(Math.max(squares / total - ((sums[0] + sums[1]) / total) ** 2, 0));
  return {
    name: field.name,
    inside: field.rounded(origin + inside, digits),
    outside: field.rounded(origin + outside, digits),
    size: spread ? (inside - outside) / spread : 0,
  };
}
