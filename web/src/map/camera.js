import { extent, sum } from "d3-array";

const MARGIN = { left: 58, right: 30, top: 40, bottom: 54 };
const radiusFor = (points) => Math.min(Math.max(19 / points ** 0.26, 1), 4.6);

/** Returns a function from the frame's size and d3's zoom transform to where each point lies on screen. */
export function cameraFor({ x, y, stacks, enlarged }) {
  const [[left, right], [bottom, top]] = [extent(x), extent(y)];
  const baseRadius = radiusFor(x.length);
  // New rows are as large as they would be on a map of their own.
  const enlargement = enlarged ? radiusFor(sum(enlarged)) / baseRadius : 1;
  return (width, height, zoom, equalAxes) => {
    const [roomX, roomY] = [width - MARGIN.left - MARGIN.right, height - MARGIN.top - MARGIN.bottom];
    let [fitX, fitY] = [roomX / (right - left || 1), roomY / (top - bottom || 1)];
    if (equalAxes) fitX = fitY = Math.min(fitX, fitY);
    const [scaleX, scaleY] = [zoom.k * fitX, -zoom.k * fitY];
    const shiftX = zoom.applyX(MARGIN.left + roomX / 2) - (scaleX * (left + right)) / 2;
    const shiftY = zoom.applyY(MARGIN.top + roomY / 2) - (scaleY * (bottom + top)) / 2;
    const size = baseRadius * (width < 500 ? 0.8 : 1) * zoom.k ** 0.3;
    const radius = Math.round(4 * Math.min(Math.max(size, 1), 7)) / 4;
    const toX = (value) => value * scaleX + shiftX;
    const toY = (value) => value * scaleY + shiftY;
    return {
      ...{ width, height, scaleX, scaleY, shiftX, shiftY, radius, toX, toY },
      largeRadius: Math.min(radius * enlargement, 7),
      pointX: (point) => toX(x[point]) + stacks.offsetX[point] * radius,
      pointY: (point) => toY(y[point]) + stacks.offsetY[point] * radius,
      sees: (screenX, screenY) => screenX > -8 && screenX < width + 8 && screenY > -8 && screenY < height + 8,
    };
  };
}
