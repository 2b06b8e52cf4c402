import { h, svg } from "./dom.js";

const PATHS = {
  pan: "M10 2.5v15M2.5 10h15M7.8 4.7 10 2.5l2.2 2.2M7.8 15.3l2.2 2.2 2.2-2.2M4.7 7.8 2.5 10l2.2 2.2M15.3 7.8l2.2 2.2-2.2 2.2",
  lasso:
    "M6 12.6C4 11.8 2.8 10.3 2.8 8.5 2.8 5.7 6 3.5 10 3.5s7.2 2.2 7.2 5-3.2 5-7.2 5H9M7.5 11.5a1.6 1.6 0 1 0 .01 0M7.3 14.8c0 1.4-.8 2.3-2.3 2.7",
  box: "M3 6.5V3h3.5M13.5 3H17v3.5M17 13.5V17h-3.5M6.5 17H3v-3.5M7.5 10h5M10 7.5v5",
  pick: "M5 3l10.5 7-4.7 1.2L8.5 16Z",
  plus: "M4.5 10h11M10 4.5v11",
  minus: "M4.5 10h11",
  reset: "M3.5 9.5 10 3.5l6.5 6M5.3 8v8.5h9.4V8",
  download: "M10 3v9.5M6.2 9l3.8 3.8L13.8 9M4 16.5h12",
  theme: "M16.5 11.7A6.8 6.8 0 0 1 8.3 3.5a6.8 6.8 0 1 0 8.2 8.2Z",
  print: "M6 7V3h8v4M6 14H3V7h14v7h-3M6 11.5h8V17H6Z",
  close: "M5 5l10 10M15 5 5 15",
  previous: "M12.5 4.5 7 10l5.5 5.5",
  next: "M7.5 4.5 13 10l-5.5 5.5",
  first: "M14.5 4.5 9 10l5.5 5.5M5.5 4.5v11",
  last: "M5.5 4.5 11 10l-5.5 5.5M14.5 4.5v11",
  play: "M6 4l10 6-10 6Z",
  pause: "M5.5 4.5h2v11h-2ZM12.5 4.5h2v11h-2Z",
  equal: "M3.5 3.5h13v13h-13ZM7 8.3h6M7 11.7h6",
  hide: "M2 10s3-5.3 8-5.3 8 5.3 8 5.3-3 5.3-8 5.3S2 10 2 10ZM10 8a2 2 0 1 0 .01 0M4 17 16 3",
  lock: "M4.5 9h11v8h-11ZM7 9V6a3 3 0 0 1 6 0v3",
};

export function icon(name) {
  return svg(
    "svg",
    { class: "icon", viewBox: "0 0 20 20", "aria-hidden": "true" },
    svg("path", { d: PATHS[name] }),
  );
}

export function iconButton(name, label, onclick) {
  return h("button.icon-only", { type: "button", "aria-label": label, title: label, onclick }, icon(name));
}

export function downloadButton(label, onclick) {
  return h("button", { type: "button", onclick }, icon("download"), label);
}
