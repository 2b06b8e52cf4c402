export const count = (value) => value.toLocaleString("en-US");

export const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

/** Never rounds a small share to 0%, or a large one to 100%. */
export function percent(share) {
  if (!Number.isFinite(share)) return "–";
  if (share > 0 && share < 0.0005) return "<0.1%";
  if (share >= 0.9995 && share < 1) return ">99.9%";
  const nearAnEnd = (share > 0 && share < 0.0295) || (share > 0.99 && share < 1);
  return `${(100 * share).toFixed(nearAnEnd ? 1 : 0)}%`;
}

export function number(value, digits = 3) {
  if (!Number.isFinite(value)) return "–";
  if (Math.abs(value) >= 1e15) return value.toPrecision(3);
  if (Math.abs(value) < 10 ** (digits - 1)) return String(Number(value.toPrecision(digits)));
  return Math.abs(value) >= 10000 ? count(Math.round(value)) : String(Math.round(value));
}

/** The significant figures needed for two numbers to read differently. */
export function digitsToPart(a, b) {
  const needed = Math.ceil(Math.log10(Math.max(Math.abs(a), Math.abs(b)) / Math.abs(a - b))) + 1;
  return Number.isFinite(needed) ? Math.min(Math.max(needed, 3), 7) : 3;
}

export function date(milliseconds) {
  return new Date(milliseconds).toISOString().replace(/(T00:00:00)?\.000Z$|Z$/, "");
}

export const clipped = (text, most) =>
  [...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;

/** Writes a histogram's edges so that neighbours differ. */
export function edgeWriter(edges, dates) {
  const digits = digitsToPart(edges.at(-2), edges.at(-1)) + 1;
  return dates ? date : (edge) => number(edge, digits);
}
