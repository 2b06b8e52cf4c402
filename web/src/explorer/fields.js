import { date, number, percent } from "../format.js";

/** Gives a packed column `value` (a number, a level's place, or NaN), `text` to show and `cell` to export. */
export function readField(record) {
  const { values, levels, kind, missing = null, divisor = 1 } = record;
  const value = (point) => (values[point] === missing ? NaN : values[point] / divisor);
  const rounded = { percent, date: (time) => date(time).slice(0, 10) }[kind] ?? number;
  const exact = (item) => {
    if (levels) return levels[item];
    if (kind === "date") return date(item);
    return String(record.estimated || kind === "percent" ? Number(item.toPrecision(6)) : item);
  };
  const tidy = (item) => (kind === "number" && exact(item).length > 12 ? number(item, 6) : exact(item));
  const write = record.estimated || kind === "percent" ? rounded : tidy;
  const unlessMissing = (writer) => (point) => (Number.isNaN(value(point)) ? "" : writer(value(point)));
  return {
    ...record,
    value,
    write,
    rounded,
    text: unlessMissing(write),
    cell: unlessMissing(exact),
    hasMissing: () => values.includes(missing ?? NaN),
    styleOf: (level) => (level >= 0 ? (record.styles?.[level] ?? level) : -1),
  };
}
