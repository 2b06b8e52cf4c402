// Answers requests from the data inside a report file.

const ARRAYS = {
  bool: Uint8Array,
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  float32: Float32Array,
  float64: Float64Array,
};

export function embeddedRequest(answers) {
  const decoded = new Map();
  const record = (name) => {
    if (!(name in answers)) throw new Error(`This file holds no "${name}".`);
    if (!decoded.has(name)) decoded.set(name, decodeAll(answers[name]));
    return decoded.get(name);
  };
  return async (name, options) =>
    name === "case" ? oneCase(await record("evidence"), options.point) : record(name);
}

/** The reverse of `render/payload.py`. */
async function decodeAll(payload) {
  const inflating = [];
  function decode(value, pool) {
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map((item) => decode(item, pool));
    if ("base64" in value) return new ARRAYS[value.dtype](bytes(value.base64).buffer);
    if ("pooled" in value) return pool[value.pooled];
    if ("deflated" in value) {
      const array = new ARRAYS[value.dtype](value.length);
      inflating.push(inflate(value.deflated).then((buffer) => array.set(new ARRAYS[value.dtype](buffer))));
      return array;
    }
    const { pool: own, ...fields } = value;
    const inner = own ? decode(own) : pool;
    return Object.fromEntries(Object.entries(fields).map(([key, item]) => [key, decode(item, inner)]));
  }
  const decoded = decode(payload);
  await Promise.all(inflating);
  return decoded;
}

function inflate(base64) {
  const stream = new Blob([bytes(base64)]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).arrayBuffer();
}

function bytes(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  const result = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) result[i] = text.charCodeAt(i);
  return result;
}

function oneCase(evidence, point) {
  const placesIn = (flat) => {
    const width = flat.length / evidence.baseline.length;
    return Array.from({ length: width }, (_, i) => point * width + i).filter((at) => flat[at] >= 0);
  };
  const outcomes = evidence.neighbour_outcomes;
  return {
    neighbours: placesIn(evidence.neighbours).map((at) => ({
      row: evidence.neighbours[at],
      weight: evidence.weights[at] / evidence.weight_steps,
      outcome: outcomes ? outcomes.values[at] / outcomes.divisor : null,
    })),
    baseline: evidence.baseline[point],
    pushes: placesIn(evidence.push_columns).map((at) => ({
      column: evidence.column_names[evidence.push_columns[at]],
      amount: evidence.pushes[at],
    })),
    otherPushes: evidence.other_pushes[point],
  };
}
