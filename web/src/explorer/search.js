const COMPARISONS = {
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "=": (a, b) => a === b,
};

/** A test of points for text such as "smith", "42" or "age > 60 and sex = male"; null if it is blank. */
export function searchTest(query, fields) {
  const text = query.trim().toLowerCase();
  if (!text) return null;
  const comparisons = text.split(/\s+and\s+/).map((part) => comparison(part, fields));
  if (comparisons.every(Boolean)) return (point) => comparisons.every((test) => test(point));
  const tests = fields.map((field) => anywhere(text, field)).filter(Boolean);
  return (point) => tests.some((test) => test(point));
}

function comparison(text, fields) {
  const [, name, sign, wanted] =
    text
      .replace("≤", "<=")
      .replace("≥", ">=")
      .match(/^(.+?)\s*(<=|>=|<|>|=)\s*(.+)$/) ?? [];
  const field = fields.find((each) => each.name.toLowerCase() === name);
  if (!field) return null;
  if (field.levels) return sign === "=" ? byLevel(field, (level) => level === wanted) : null;
  const amount =
    field.kind === "date" ? Date.parse(wanted) : parseFloat(wanted) / (wanted.endsWith("%") ? 100 : 1);
  return (point) => COMPARISONS[sign](field.value(point), amount);
}

function anywhere(text, field) {
  if (field.levels) return byLevel(field, (level) => level.includes(text));
  if (field.kind === "date") return /^\d{4}/.test(text) && ((point) => field.text(point).startsWith(text));
  const amount = Number(text);
  return !Number.isNaN(amount) && ((point) => field.value(point) === amount);
}

function byLevel(field, matches) {
  const found = field.levels.map((level) => matches(level.toLowerCase()));
  return (point) => found[field.values[point]] === true;
}
