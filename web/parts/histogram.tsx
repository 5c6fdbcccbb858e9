import { useCallback, useState } from "preact/hooks";
import uPlot from "uplot";
import type { Summary } from "../display/types.js";
import { figure, plural } from "../display/words.js";
import { type Palette, Plot, type PlotOptions } from "./plot.js";

export function Histogram({ stats }: { stats: Summary }) {
  const { min, max, histogram, isInteger } = stats;
  const { counts, edges } = histogram;
  const [bin, setBin] = useState<number | null>(null);
  const build = useCallback(
    ({ accent }: Palette) => {
      const tallest = Math.max(...counts);
      // A lone outlier would otherwise be too low to see.
      const heights = counts.map((count) => (count === 0 ? null : Math.max(count / tallest, 0.02)));
      const options: PlotOptions = {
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
      ? figure(min + bin, stats)
      : `${figure(edges[bin]!, stats, 3)} to ${figure(edges[bin + 1]!, stats, 3)}`;
  return (
    <>
      <Plot
        class="histogram"
        label={`Histogram from ${figure(min, stats)} to ${figure(max, stats)}`}
        build={build}
      />
      <p class="histogram-axis muted">
        {bin === null ? (
          [min, max].map((end) => <span>{figure(end, stats, 3)}</span>)
        ) : (
          <span>
            {binText(bin)}: {plural(counts[bin]!, "value")}
          </span>
        )}
      </p>
    </>
  );
}
