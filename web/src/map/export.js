// The current view as a figure, with its title, legend and any caution.
import { h, svg } from "../dom.js";
import { download } from "../download.js";
import { clipped, counted } from "../format.js";
import { colourOf, RAMP_START, RAMP_STEPS, symbolOf, SYMBOLS } from "../marks.js";
import { FONT, textWidth } from "./labels.js";
import { createRaster, FADED } from "./raster.js";

const HEAD = 56;
const PNG_SCALE = 3;

export function exportSvg(panel, model, view) {
  download(
    `${panel.export_name}-map.svg`,
    asBlob(figure(panel, model, view, vectorPoints(model, view.camera))),
  );
}

export async function exportPng(panel, model, view) {
  const points = h("canvas");
  createRaster(points, model)(view.camera, model.store.state, PNG_SCALE);
  const address = URL.createObjectURL(asBlob(figure(panel, model, view, null)));
  const image = h("img", { src: address });
  await image.decode();
  const canvas = h("canvas", { width: image.width * PNG_SCALE, height: image.height * PNG_SCALE });
  const context = canvas.getContext("2d");
  context.fillStyle = model.store.state.palette.surface;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(points, 0, HEAD * PNG_SCALE);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(address);
  canvas.toBlob((blob) => download(`${panel.export_name}-map.png`, blob));
}

function figure(panel, model, { camera, overlay }, points) {
  const { state } = model.store;
  const { palette, colouring, selection } = state;
  const labelled = state.showLabels && model.groupsAt(0).length > 0;
  const key = legend(
    colouring,
    labelled && `Labels: subgroup · ${panel.groups.measure}`,
    palette,
    camera.width,
  );
  const [width, height] = [camera.width, HEAD + camera.height + key.height];
  const subtitle = panel.heading + (selection ? `; ${counted(selection.count, "row")} highlighted` : "");
  return svg(
    "svg",
    {
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      "font-family": FONT,
      "font-size": 12,
      fill: palette.ink,
    },
    points && svg("rect", { width, height, fill: palette.surface }),
    svg(
      "text",
      { x: 16, y: 26, "font-size": 16, "font-weight": 600 },
      clipped(`Map coloured by ${colouring.field.name}`, Math.floor(width / 9.5)),
    ),
    svg("text", { x: 16, y: 44, fill: palette.muted }, subtitle),
    svg("svg", { y: HEAD, width, height: camera.height }, points, overlay(camera, state)),
    svg("g", { transform: `translate(0,${HEAD + camera.height})` }, key.items),
  );
}

function vectorPoints(model, camera) {
  const { colouring, selection, opacity, palette } = model.store.state;
  const [faded, plain] = [FADED, opacity].map((strength) => svg("g", { "fill-opacity": strength }));
  for (const point of model.order) {
    const [x, y] = [camera.pointX(point), camera.pointY(point)];
    if (!camera.sees(x, y)) continue;
    const selected = !selection || selection.mask[point];
    (selected ? plain : faded).append(
      svg("path", {
        d: SYMBOLS[colouring.symbols[point]],
        transform: `translate(${x.toFixed(1)},${y.toFixed(1)}) scale(${model.enlarged?.[point] ? camera.largeRadius : camera.radius})`,
        fill: palette.colours[selected ? colouring.colours[point] : 0],
      }),
    );
  }
  return svg("g", { id: "points" }, faded, plain);
}

function legend({ entries, ramp }, note, palette, width) {
  const items = [];
  let [x, y] = [16, 22];
  const add = (itemWidth, ...parts) => {
    if (x > 16 && x + itemWidth > width - 16) [x, y] = [16, y + 20];
    items.push(svg("g", { transform: `translate(${x},${y})` }, parts));
    x += itemWidth + 18;
  };
  if (ramp) {
    const start = textWidth(ramp.low) + 6;
    const end = start + 4 * RAMP_STEPS + 6;
    const steps = palette.colours
      .slice(RAMP_START)
      .map((fill, step) => svg("rect", { x: start + 4 * step, y: -9, width: 4.5, height: 10, fill }));
    add(end + textWidth(ramp.high), svg("text", ramp.low), steps, svg("text", { x: end }, ramp.high));
  }
  for (const { label, style, shapeOnly } of entries) {
    const fill = shapeOnly ? palette.muted : palette.colours[colourOf(style)];
    const mark = svg("path", { d: SYMBOLS[symbolOf(style)], transform: "translate(5,-4) scale(4.5)", fill });
    add(16 + textWidth(clipped(label, 40)), mark, svg("text", { x: 16 }, clipped(label, 40)));
  }
  if (note) add(textWidth(note), svg("text", { fill: palette.muted }, note));
  return { items, height: y + 16 };
}

function asBlob(element) {
  // XML has no way to write most control characters.
  const text = new XMLSerializer()
    .serializeToString(element)
    .replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, " ");
  return new Blob([text], { type: "image/svg+xml" });
}
