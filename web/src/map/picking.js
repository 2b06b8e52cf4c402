/** The point nearest to a screen position, or -1 if none is within `reach` pixels. */
export function nearestPoint({ x, y, stacks }, camera, [left, top], reach) {
  const { scaleX, scaleY, shiftX, shiftY, radius } = camera;
  let [best, least] = [-1, reach * reach];
  for (let point = 0; point < x.length; point++) {
    const dx = x[point] * scaleX + shiftX + stacks.offsetX[point] * radius - left;
    const dy = y[point] * scaleY + shiftY + stacks.offsetY[point] * radius - top;
    if (dx * dx + dy * dy < least) [best, least] = [point, dx * dx + dy * dy];
  }
  return best;
}

/** A test for points inside a screen outline. A stack is inside or outside as a whole. */
export function insideOutline({ x, y }, camera, outline) {
  const [xs, ys] = [0, 1].map((axis) => Float64Array.from(outline, (corner) => corner[axis]));
  return (point) => {
    const [left, top] = [camera.toX(x[point]), camera.toY(y[point])];
    let inside = false;
    for (let i = 0, j = xs.length - 1; i < xs.length; j = i++) {
      if (ys[i] > top === ys[j] > top) continue;
      if (left < xs[i] + ((xs[j] - xs[i]) * (top - ys[i])) / (ys[j] - ys[i])) inside = !inside;
    }
    return inside;
  };
}
