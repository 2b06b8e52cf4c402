// Paints a plot's regions, strokes and dots on a canvas.
import { clipped } from "../format.js";
import { channelsOf, inkOf, STAR, symbolOf, SYMBOLS } from "../marks.js";
import { emojiSprite, HAS_EMOJI } from "./emoji.js";

const PATHS = SYMBOLS.map((outline) => new Path2D(outline));
const STAR_PATH = new Path2D(STAR);
const REGION_ALPHA = 46;
const BORDER_ALPHA = 150;

/** A field of `Dots` is one value for all, or one for each. */
export const valueAt = (field, place) => (typeof field === "number" ? field : field[place]);
export const isSample = (mark) => mark.kind === "Dots" && mark.shape === "own";

export function radiusOf(mark, place) {
  const usual = Math.min(Math.max(11 / mark.x.length ** 0.2, 1.4), 5);
  return { own: usual, centre: 8.5, star: 9, ring: 9.5 }[mark.shape] * valueAt(mark.size, place);
}

/** `look` has the palette, the samples' opacity, whether they are hidden, and any emoji. */
export function paint(canvas, marks, camera, look) {
  const ratio = devicePixelRatio;
  Object.assign(canvas, {
    width: Math.round(camera.width * ratio),
    height: Math.round(camera.height * ratio),
  });
  const context = canvas.getContext("2d");
  const regions = marks.filter((mark) => mark.kind === "Regions");
  if (regions.length) {
    const image = context.createImageData(canvas.width, canvas.height);
    for (const mark of regions) paintRegions(image, mark, camera, look.palette, ratio);
    context.putImageData(image, 0, 0);
  }
  context.lineJoin = context.lineCap = "round";
  for (const mark of marks) {
    context.save();
    context.scale(ratio, ratio);
    if (mark.kind === "Stroke") paintStroke(context, mark, camera, look.palette);
    if (mark.kind === "Dots" && !(look.hidden && isSample(mark)))
      paintDots(context, mark, camera, look, ratio);
    context.restore();
  }
}

/** The place, along one side of the grid, of the cell that holds `value`; -1 outside it. */
function cellOf(value, [low, high], cells) {
  const cell = Math.floor(((value - low) / (high - low)) * cells);
  return cell >= 0 && cell < cells ? cell : -1;
}

export function regionAt({ styles, x, y, columns }, atX, atY) {
  const [column, row] = [cellOf(atX, x, columns), cellOf(atY, y, styles.length / columns)];
  return column < 0 || row < 0 ? undefined : styles[row * columns + column];
}

// Each screen pixel looks up its cell, so the cost is the same for any grid and any zoom.
function paintRegions({ data, width, height }, { styles, x, y, columns }, camera, palette, ratio) {
  const pixels = new Uint32Array(data.buffer);
  const across = Int32Array.from({ length: width }, (_, i) =>
    cellOf(camera.fromX((i + 0.5) / ratio), x, columns),
  );
  let [above, last, ink] = [-1, NaN, 0];
  for (let top = 0; top < height; top++) {
    const start = columns * cellOf(camera.fromY((top + 0.5) / ratio), y, styles.length / columns);
    for (let left = 0; start >= 0 && left < width; left++) {
      if (across[left] < 0) continue;
      const style = styles[start + across[left]];
      // A border keeps neighbours apart even when their colours are alike.
      const border =
        (across[left - 1] >= 0 && style !== last) || (above >= 0 && style !== styles[above + across[left]]);
      if (style !== last) {
        const [red, green, blue] = channelsOf(inkOf(style, palette));
        [last, ink] = [style, (blue << 16) | (green << 8) | red];
      }
      pixels[top * width + left] = ink | ((border ? BORDER_ALPHA : REGION_ALPHA) << 24);
    }
    above = start;
  }
}

function paintStroke(context, { x, y, style, dashed, filled, width }, { toX, toY }, palette) {
  const path = new Path2D();
  for (let i = 0, down = false; i < x.length; i++) {
    const [left, top] = [toX(x[i]), toY(y[i])];
    const finite = Number.isFinite(left + top);
    if (finite && !down) path.moveTo(left, top);
    if (finite) path.lineTo(left, top);
    down = finite;
  }
  context.fillStyle = context.strokeStyle = inkOf(style, palette);
  if (filled) {
    context.globalAlpha = 0.12;
    context.fill(path);
    context.globalAlpha = 1;
  }
  context.lineWidth = 2 * width;
  context.setLineDash(dashed ? [5, 6] : []);
  if (width > 0) context.stroke(path);
}

function paintDots(context, mark, camera, look, ratio) {
  const { palette, emoji } = look;
  const visible = [];
  for (let i = 0; i < mark.x.length; i++) {
    const [left, top, radius] = [camera.toX(mark.x[i]), camera.toY(mark.y[i]), radiusOf(mark, i)];
    const inside = left > -30 && left < camera.width + 30 && top > -30 && top < camera.height + 30;
    if (!inside || !(radius > 0)) continue;
    if (mark.labels[i]) visible.push([mark.labels[i], left, top, radius]);
    const style = valueAt(mark.styles, i);
    const path = mark.shape === "star" ? STAR_PATH : PATHS[mark.shape === "ring" ? 0 : symbolOf(style)];
    const outline = (colour, width) => {
      Object.assign(context, { strokeStyle: colour, lineWidth: width / radius });
      context.stroke(path);
    };
    context.setTransform(ratio * radius, 0, 0, ratio * radius, ratio * left, ratio * top);
    context.globalAlpha = Math.min(valueAt(mark.opacity, i), 1) * (isSample(mark) ? look.opacity : 1);
    context.fillStyle = inkOf(style, palette);
    if (mark.shape === "ring") outline(style < 0 ? palette.ink : context.fillStyle, 1.6);
    else if (isSample(mark) && HAS_EMOJI && emoji[style])
      context.drawImage(emojiSprite(emoji[style], look.tinted && context.fillStyle), -2.4, -2.4, 4.8, 4.8);
    else {
      if (!isSample(mark)) {
        outline(palette.surface, 7);
        outline(palette.ink, 3.5);
      } else if (radius > 3) outline(palette.surface, 1.2);
      context.fill(path);
    }
  }
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  paintLabels(context, visible, camera, palette);
}

/** A label that would cover another is left to the tooltip, until zooming makes room. */
function paintLabels(context, labels, camera, palette) {
  const font = "500 12px Inter, system-ui, sans-serif";
  Object.assign(context, {
    font,
    globalAlpha: 1,
    lineWidth: 3,
    strokeStyle: palette.surface,
    fillStyle: palette.ink,
  });
  const taken = [];
  for (const [label, x, y, radius] of labels.length > 60 ? [] : labels) {
    const text = clipped(label, 28);
    const [width, gap] = [context.measureText(text).width, 1.3 * radius + 3];
    const [left, top] = [x + gap + width > camera.width ? x - gap - width : x + gap, Math.max(y + 4, 12)];
    if (taken.some(([l, r, t]) => left < r && left + width > l && Math.abs(top - t) < 13)) continue;
    taken.push([left, left + width, top]);
    context.strokeText(text, left, top);
    context.fillText(text, left, top);
  }
}
