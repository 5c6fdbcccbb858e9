// A histogram that was logged as one: its rows are buckets, not values.
import { useCallback, useState } from "preact/hooks";
import uPlot from "uplot";
import { frameOptions, type Palette, Plot, type PlotOptions, plottable } from "../parts/plot.js";
import type { Buckets, ViewProps } from "../shared/types.js";
import { plural, rounded } from "../shared/words.js";
import { goTo, selection } from "../state/selection.js";

export function describeBuckets({ lefts, rights, counts }: Buckets): string {
  const total = counts.reduce((sum, count) => sum + count, 0);
  const text = `A histogram of ${plural(total, "value")}`;
  if (total === 0) return text;
  const sum = counts.reduce((sum, count, i) => sum + count * (lefts[i]! / 2 + rights[i]! / 2), 0);
  const [from, to] = [lefts[0]!, rights.at(-1)!].map((edge) => rounded(edge, 4));
  return `${text}, from ${from} to ${to}, mean about ${rounded(sum / total, 2)}`;
}

/** Buckets may differ in width, so a bar's height is its count for a bucket of the mean width. */
function outlineOf({ lefts, rights, counts }: Buckets): { edges: number[]; heights: number[] } {
  const [from, to] = [lefts[0]!, rights.at(-1)!];
  // Equal values are logged as buckets of no width.
  if (from === to) return { edges: [from - 0.5, to + 0.5], heights: [Math.max(...counts)] };
  const meanWidth = (to - from) / counts.length;
  const heights = counts.map(
    (count, i) => (count * meanWidth) / (rights[i]! - lefts[i]! || meanWidth),
  );
  return { edges: [...lefts, to], heights };
}

export function BucketsView({ contents }: ViewProps) {
  const buckets = contents.buckets!;
  const { lefts, rights, counts } = buckets;
  const [hovered, setHovered] = useState<number | null>(null);
  const build = useCallback(
    (palette: Palette) => {
      const { edges, heights } = outlineOf(buckets);
      const { place, label } = plottable(edges);
      const x = edges.map(place);
      const bucketUnder = (plot: uPlot): number | null => {
        const at = plot.posToVal(plot.cursor.left!, "x");
        if (at < x[0]! || at >= x.at(-1)!) return null;
        return heights.length === 1
          ? counts.indexOf(heights[0]!)
          : x.findLastIndex((edge) => edge <= at);
      };
      const options: PlotOptions = {
        ...frameOptions(palette, "Value", rounded, label),
        scales: { x: { time: false }, y: { range: (_, __, most) => [0, 1.05 * most || 1] } },
        cursor: { y: false, points: { show: false }, drag: { x: false } },
        series: [
          {},
          {
            stroke: palette.accent,
            fill: `${palette.accent}55`,
            points: { show: false },
            paths: uPlot.paths.stepped!({ align: 1 }),
          },
        ],
        hooks: {
          setCursor: [(plot) => setHovered(bucketUnder(plot))],
          ready: [
            (plot) =>
              plot.over.addEventListener("click", () =>
                goTo([Math.max(0, bucketUnder(plot) ?? 0), 2]),
              ),
          ],
        },
      };
      return { options, data: [x, [...heights, heights.at(-1)!]] as uPlot.AlignedData };
    },
    [buckets],
  );
  if (counts.length === 0) return <p class="muted">This histogram has no buckets.</p>;
  const bucket = Math.max(0, hovered ?? selection.value.cursor[0]!);
  return (
    <>
      <div class="line">
        <Plot class="buckets-plot" label={describeBuckets(buckets)} build={build} />
      </div>
      <p class="readout">
        From {rounded(lefts[bucket]!)} to {rounded(rights[bucket]!)}:{" "}
        <b>{plural(counts[bucket]!, "value")}</b>
      </p>
    </>
  );
}
