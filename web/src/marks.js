// The colours and symbols that a style stands for. Ten colours and nine symbols give ninety different pairs.
import { svg } from "./dom.js";

const HUES = 10;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
export const RAMP_STEPS = 32;
export const RAMP_START = 1 + HUES; // a palette's colours are grey, then the hues, then the ramp

// The hues begin with Okabe and Ito's, and the ramps change steadily in lightness, for colour-blind readers.
export const PALETTES = {
  light: {
    surface: "#ffffff",
    ink: "#182230",
    muted: "#5b6676",
    line: "#e3e7ed",
    colours: [
      ..."#98a1ae #1a76bc #dd6410 #009e73 #c9679f #d9a400 #46aee6 #5b3fa8 #8a5a2b #8a9a1b #a11d4b".split(" "),
      ...ramp(["#e6c229", "#6cc05f", "#1f9e89", "#2f6c8e", "#433a83", "#3b0a4f"]),
    ],
  },
  dark: {
    surface: "#151a22",
    ink: "#e9edf3",
    muted: "#9ba6b6",
    line: "#2a323f",
    colours: [
      ..."#717c8c #4a9fe8 #f58a3a #22c197 #e58fc0 #f0d04a #9adcf7 #a48bf5 #c79a6b #b4cf55 #f0607f".split(" "),
      ...ramp(["#6a4fb3", "#4173b5", "#24a0a0", "#55c978", "#b5de3b", "#fdea45"]),
    ],
  },
};

const polygon = (...points) => `M${points.join("L")}Z`;
const disc = (r, sweep) => `M${-r},0a${r},${r} 0 1 ${sweep} ${2 * r},0a${r},${r} 0 1 ${sweep} ${-2 * r},0Z`;
const turned = (points, angle) =>
  points.map(([x, y]) => [
    +(x * Math.cos(angle) - y * Math.sin(angle)).toFixed(2),
    +(x * Math.sin(angle) + y * Math.cos(angle)).toFixed(2),
  ]);
const spun = (points, times, start = 0) =>
  polygon(
    ...Array.from({ length: times }, (_, i) => turned(points, start + (2 * Math.PI * i) / times)).flat(),
  );
const ARM = [[-0.4, -0.4], [-0.4, -1.2], [0.4, -1.2]]; // prettier-ignore

/** Outlines with about the area of a unit disc. The last, a ring, is for "none". */
export const SYMBOLS = [
  disc(1, 0),
  spun([[0, -1.4]], 3),
  spun([[0.88, 0.88]], 4),
  spun([[0, -1.28]], 4),
  spun(ARM, 4),
  spun([[0, 1.4]], 3),
  spun(ARM, 4, Math.PI / 4),
  spun([[0, -1.45], [0.4, -0.55]], 5), // prettier-ignore
  spun([[1.4, 0]], 3),
  disc(1, 0) + disc(0.55, 1),
];
const RING = SYMBOLS.length - 1;

export const STAR = SYMBOLS[7];

export const colourOf = (style) => (style < 0 ? 0 : 1 + (style % HUES));
export const symbolOf = (style) => (style < 0 ? RING : style % RING);
export const cssColour = (style) => `var(--colour-${colourOf(style)})`;

/** A style's colour for a canvas. Once all the pairs are used, each further round has colours of its own. */
export function inkOf(style, palette) {
  const round = Math.floor(style / (HUES * RING));
  if (round <= 0) return palette.colours[colourOf(style)];
  const hue = (round * HUES + (style % HUES)) * GOLDEN_ANGLE;
  const channel = (turn) => Math.round(140 + 90 * Math.cos(hue + (turn * 2 * Math.PI) / 3)).toString(16);
  return `#${[0, 1, 2].map(channel).join("")}`;
}

export function swatch(style, colour = cssColour(style)) {
  const box = { class: "swatch", viewBox: "-1.5 -1.5 3 3", "aria-hidden": "true" };
  return svg("svg", box, svg("path", { d: SYMBOLS[symbolOf(style)], fill: colour }));
}

export function channelsOf(hex) {
  return [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
}

function ramp(stops) {
  return Array.from({ length: RAMP_STEPS }, (_, step) => {
    const place = (step / (RAMP_STEPS - 1)) * (stops.length - 1);
    const below = Math.min(Math.floor(place), stops.length - 2);
    const [from, to] = [stops[below], stops[below + 1]].map(channelsOf);
    const mixed = from.map((start, at) => Math.round(start + (to[at] - start) * (place - below)));
    return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
  });
}
