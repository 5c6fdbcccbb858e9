import { useCallback, useState } from "preact/hooks";
import type { Stats } from "tensorproto";
import uPlot from "uplot";
import { plural, rounded } from "../shared/words.js";
import { type Palette, Plot } from "./plot.js";

export function Histogram({ stats, isInteger }: { stats: Stats; isInteger: boolean }) {
  const { min, max, histogram } = stats;
  const { counts, edges } = histogram;
  const [bin, setBin] = useState<number | null>(null);
  const build = useCallback(
    ({ accent }: Palette) => {
      const tallest = Math.max(...counts);
      // A lone outlier would otherwise be too low to see.
      const heights = counts.map((count) => (count === 0 ? null : Math.max(count / tallest, 0.02)));
      const options: Omit<uPlot.Options, "width" | "height"> = {
        padding: [0, 0, 0, 0],
        axes: [{ show: false }, { show: false }],
        scales: { x: { time: false, range: [-0.5, counts.length - 0.5] }, y: { range: [0, 1] } },
        cursor: { y: false, points: { show: false }, drag: { x: false } },
        series: [
          {},
          {
            fill: accent,
            width: 0,
            points: { show: false },
            paths: uPlot.paths.bars!({ size: [0.85] }),
          },
        ],
        hooks: { setCursor: [(plot) => setBin(plot.cursor.idx ?? null)] },
      };
      return { options, data: [counts.map((_, i) => i), heights] as uPlot.AlignedData };
    },
    [stats],
  );
  const binText = (bin: number): string =>
    isInteger && counts.length === max - min + 1
      ? rounded(min + bin)
      : `${rounded(edges[bin]!, 3)} to ${rounded(edges[bin + 1]!, 3)}`;
  return (
    <>
      <Plot
        class="histogram"
        label={`Histogram from ${rounded(min)} to ${rounded(max)}`}
        build={build}
      />
      <p class="histogram-axis muted">
        {bin === null ? (
          [min, max].map((end) => <span>{rounded(end, 3)}</span>)
        ) : (
          <span>
            {binText(bin)}: {plural(counts[bin]!, "value")}
          </span>
        )}
      </p>
    </>
  );
}
