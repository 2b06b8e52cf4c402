// The whole view as an address: #/learn/ALGORITHM?table=...&set=NAME%3DVALUE&points=...

export const PAINTED = "painted";
export const CLASSES = [..."ABCDE"];
export const SIDE = 10;
export const MOST_POINTS = 1000;
const OPTIONS = ["target", "positive", "task", "scale", "test", "case"];

export function readState(algorithm, query) {
  const pairs = query.getAll("set").map((pair) => pair.split(/=(.*)/s, 2));
  return {
    algorithm,
    table: query.get("table") ?? "",
    ...Object.fromEntries(OPTIONS.map((name) => [name, query.get(name) ?? ""])),
    ignore: query.getAll("ignore"),
    keep: query.getAll("keep"),
    reading: readingIn(query.get("reading")),
    settings: new Map(pairs.map(([name, value = ""]) => [name, value])),
    points: unpack(query.get("points") ?? ""),
    step: Math.max(0, Math.trunc(Number(query.get("step"))) || 0),
  };
}

export function addressOf(state) {
  const pairs = [
    ...["table", ...OPTIONS, "step"].map((name) => [name, state[name]]),
    ...state.ignore.map((name) => ["ignore", name]),
    ...state.keep.map((name) => ["keep", name]),
    ...changes(state).map((pair) => ["set", pair]),
    ["reading", isReadAsAsked(state) && JSON.stringify(state.reading)],
    ["points", pack(state.points)],
  ];
  return `#/learn/${state.algorithm}?${new URLSearchParams(pairs.filter(([, value]) => value))}`;
}

/** The body of a request for the replay. `test` is "split-0.3" or "folds-5". */
export function requestOf(state) {
  const [how, amount] = state.test.split("-");
  return {
    algorithm: state.algorithm,
    ...(state.table === PAINTED ? { points: state.points } : { table: state.table, reading: state.reading }),
    ...Object.fromEntries(
      OPTIONS.filter((name) => name !== "test" && state[name]).map((name) => [name, state[name]]),
    ),
    ...(["split", "folds"].includes(how) && { [how]: Number(amount) }),
    ignore: state.ignore,
    keep: state.keep,
    set: changes(state),
  };
}

export const isReadAsAsked = ({ reading }) => Object.values(reading).some((value) => value !== null);

function readingIn(text) {
  try {
    return { ...JSON.parse(text) };
  } catch {
    return {};
  }
}

const changes = ({ settings }) => [...settings].map((pair) => pair.join("="));

/** Five characters a point: each coordinate's hundredths in base 36, then the class. */
function pack(points) {
  const digits = (value) =>
    Math.round(100 * value)
      .toString(36)
      .padStart(2, "0");
  return points.map(([x, y, name]) => digits(x) + digits(y) + name).join("");
}

function unpack(text) {
  const value = (digits) => Math.min(parseInt(digits, 36) / 100, SIDE);
  const found = [...text.matchAll(/([0-9a-z]{2})([0-9a-z]{2})([A-E])/g)];
  return found.slice(0, MOST_POINTS).map(([, x, y, name]) => [value(x), value(y), name]);
}
