// Stamps marks straight into pixels: many times faster than a canvas path for each, and it needs no GPU.
import { channelsOf, SYMBOLS } from "../marks.js";

export const FADED = 0.16;

/** A fixed shuffle, so that a table sorted by class does not paint its last class over the others. */
export function drawingOrder(length) {
  const order = Uint32Array.from({ length }, (_, i) => i);
  for (let i = length - 1, seed = 1; i > 0; i--) {
    seed = (seed * 48271) % 2147483647;
    const other = seed % (i + 1);
    [order[i], order[other]] = [order[other], order[i]];
  }
  return order;
}

export function createRaster(canvas, { x, y, order, enlarged, stacks: { offsetX, offsetY } }) {
  const context = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
  let image, sprites, spritesFor;

  return function paint(camera, { colouring, selection, opacity, palette }, ratio) {
    const [width, height] = [Math.round(camera.width * ratio), Math.round(camera.height * ratio)];
    const radius = camera.radius * ratio;
    const pad = Math.ceil(7 * 1.5 * ratio) * 2 + 2; // marks may overhang, so no pixel needs a bounds check
    const stride = width + 2 * pad;
    if (image?.width !== stride || image.height !== height + 2 * pad) {
      Object.assign(canvas, { width, height });
      image = new ImageData(stride, height + 2 * pad);
    }
    const radii = enlarged ? [radius, camera.largeRadius * ratio] : [radius];
    if (spritesFor !== `${radii} ${stride}`)
      sprites = radii.flatMap((size) => SYMBOLS.map((path) => sprite(path, size, stride)));
    spritesFor = `${radii} ${stride}`;

    const pixels = new Int32Array(image.data.buffer).fill(packed(palette.surface));
    const inks = Int32Array.from(palette.colours, packed);
    const [scaleX, scaleY] = [camera.scaleX * ratio, camera.scaleY * ratio];
    const [shiftX, shiftY] = [camera.shiftX * ratio + pad, camera.shiftY * ratio + pad];
    const [edge, right, bottom] = [pad / 2, width + 1.5 * pad, height + 1.5 * pad];
    const { colours, symbols } = colouring;
    const mask = selection?.mask;

    const pass = (selected, strength) => {
      for (let i = 0; i < order.length; i++) {
        const point = order[i];
        if (mask && mask[point] !== selected) continue;
        const left = x[point] * scaleX + shiftX + offsetX[point] * radius;
        const top = y[point] * scaleY + shiftY + offsetY[point] * radius;
        if (!(left > edge && left < right && top > edge && top < bottom)) continue;
        blend(
          pixels,
          (top | 0) * stride + (left | 0),
          sprites[symbols[point] + (enlarged ? enlarged[point] * SYMBOLS.length : 0)],
          inks[selected ? colours[point] : 0],
          strength,
        );
      }
    };
    if (mask) pass(0, Math.round(256 * FADED));
    pass(1, Math.round(256 * opacity));
    context.putImageData(image, -pad, -pad, pad, pad, width, height);
  };
}

function blend(pixels, centre, cover, ink, strength) {
  const redBlue = ink & 0xff00ff;
  const green = ink & 0xff00;
  for (let i = 0; i < cover.length; i += 2) {
    const at = centre + cover[i];
    const alpha = (cover[i + 1] * strength) >> 8;
    const under = pixels[at];
    const outer = (Math.imul(redBlue, alpha) + Math.imul(under & 0xff00ff, 256 - alpha) + 0x800080) >>> 8;
    const middle = (green * alpha + (under & 0xff00) * (256 - alpha) + 0x8000) >>> 8;
    pixels[at] = 0xff000000 | (outer & 0xff00ff) | (middle & 0xff00);
  }
}

function packed(hex) {
  const [red, green, blue] = channelsOf(hex);
  return 0xff000000 | (blue << 16) | (green << 8) | red;
}

/** Pairs of (offset from the centre pixel, coverage out of 255). */
function sprite(path, radius, stride) {
  const reach = Math.ceil(radius * 1.5);
  const side = 2 * reach + 1;
  const scratch = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const context = scratch.getContext("2d", { willReadFrequently: true });
  context.setTransform(radius, 0, 0, radius, side / 2, side / 2);
  context.fill(new Path2D(path));
  const { data } = context.getImageData(0, 0, side, side);
  const cover = [];
  for (let i = 0; i < side * side; i++) {
    const offset = (Math.floor(i / side) - reach) * stride + (i % side) - reach;
    if (data[4 * i + 3] > 12) cover.push(offset, data[4 * i + 3]);
  }
  return Int32Array.from(cover);
}
