const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/**
 * Rows that share one position are fanned out around it on screen, so that none hides the others.
 * Offsets and radii are in units of a mark's radius.
 */
export function findStacks(x, y) {
  const order = Uint32Array.from(x.keys()).sort((a, b) => x[a] - x[b] || y[a] - y[b] || a - b);
  const [offsetX, offsetY] = [new Float32Array(x.length), new Float32Array(x.length)];
  const stackOf = new Int32Array(x.length).fill(-1);
  const stacks = [];
  for (let start = 0, end = 1; start < order.length; start = end++) {
    while (end < order.length && x[order[end]] === x[order[start]] && y[order[end]] === y[order[start]])
      end++;
    if (end - start === 1) continue;
    const points = order.subarray(start, end);
    const spread = Math.min(0.85 * Math.sqrt(points.length), 1.5 + 0.5 * Math.log2(points.length));
    points.forEach((point, place) => {
      const distance = spread * Math.sqrt((place + 0.5) / points.length);
      offsetX[point] = distance * Math.cos(place * GOLDEN_ANGLE);
      offsetY[point] = distance * Math.sin(place * GOLDEN_ANGLE);
      stackOf[point] = stacks.length;
    });
    stacks.push({ points, radius: spread + 1.4 });
  }
  const largestFirst = [...stacks].sort((a, b) => b.points.length - a.points.length);
  return { offsetX, offsetY, largestFirst, at: (point) => stacks[stackOf[point]] };
}
