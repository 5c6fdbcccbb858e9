// Finds what lies under the pointer in a plot.

export type Point = readonly [x: number, y: number];

function distanceToSegment([x, y]: Point, [x0, y0]: Point, [x1, y1]: Point): number {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const along = ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy) || 0;
  const share = Math.max(0, Math.min(1, along));
  return Math.hypot(x - x0 - share * dx, y - y0 - share * dy);
}

/** The position of the line that passes nearest to a point, or -1 if no line has any points. */
export function nearestLine(lines: Point[][], point: Point): number {
  let [nearest, least] = [-1, Infinity];
  lines.forEach((line, at) => {
    for (let i = 0; i < line.length; i++) {
      const distance = distanceToSegment(point, line[i]!, line[i + 1] ?? line[i]!);
      if (distance < least) [nearest, least] = [at, distance];
    }
  });
  return nearest;
}
