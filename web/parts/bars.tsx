/** A histogram that is small enough for a line of a table. */
export function Bars({ counts }: { counts: number[] }) {
  const tallest = Math.max(...counts);
  // A lone outlier would otherwise be too low to see.
  const strokes = counts.map((count, x) =>
    count > 0 ? `M${x + 0.5} 1v${-Math.max(count / tallest, 0.06)}` : "",
  );
  return (
    <svg
      class="bars"
      viewBox={`0 0 ${counts.length} 1`}
      preserveAspectRatio="none"
      role="img"
      aria-label="Histogram"
    >
      <path d={strokes.join("")} />
    </svg>
  );
}
