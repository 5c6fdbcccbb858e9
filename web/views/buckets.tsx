// A histogram that was logged as one: its rows are buckets, not values.
import { useCallback, useMemo, useState } from "preact/hooks";
import uPlot from "uplot";
import { frameOptions, type Palette, Plot, type PlotOptions, plottable } from "../parts/plot.js";
import { EVEN_BINS, rangeOfBuckets, rebin } from "../display/buckets.js";
import { sequence } from "../display/geometry.js";
import type { Buckets, ViewProps } from "../display/types.js";
import { plural, rounded, whole } from "../display/words.js";
import { goTo, selection } from "../state/selection.js";

export function describeBuckets({ lefts, rights, counts }: Buckets): string {
  const total = counts.reduce((sum, count) => sum + count, 0);
  const text = `A histogram of ${plural(total, "value")}`;
  if (total === 0) return text;
  const sum = counts.reduce((sum, count, i) => sum + count * (lefts[i]! / 2 + rights[i]! / 2), 0);
  const [from, to] = [lefts[0]!, rights.at(-1)!].map((edge) => rounded(edge, 4));
  return `${text}, from ${from} to ${to}, mean about ${rounded(sum / total, 2)}`;
}

/** How much the widths of buckets that were meant to be equal differ by rounding. */
const SLACK = 0.01;

/**
 * The bars to draw. TensorFlow 1 logs buckets that narrow to 1e-12 around zero, where any height
 * would mislead, so uneven ones are shared out among even ones.
 */
function barsOf(buckets: Buckets): Buckets {
  const [low, high] = rangeOfBuckets([buckets]);
  const { lefts, rights } = buckets;
  const meanWidth = (high - low) / lefts.length;
  if (lefts.every((left, i) => Math.abs(rights[i]! - left - meanWidth) <= SLACK * meanWidth))
    return buckets;
  const edges = sequence(0, EVEN_BINS + 1).map((i) => low + ((high - low) * i) / EVEN_BINS);
  return { lefts: edges.slice(0, -1), rights: edges.slice(1), counts: rebin(buckets, low, high) };
}

/** The first bucket that reaches past a value, or else the last. */
const bucketAt = ({ rights }: Buckets, value: number): number =>
  rights.findIndex((right, i) => right > value || i === rights.length - 1);

export function BucketsView({ contents }: ViewProps) {
  const buckets = contents.buckets!;
  const bars = useMemo(() => barsOf(buckets), [buckets]);
  const [hovered, setHovered] = useState<number | null>(null);
  const build = useCallback(
    (palette: Palette) => {
      const edges = [...bars.lefts, bars.rights.at(-1)!];
      const { place, label } = plottable(edges);
      const x = edges.map(place);
      const barUnder = (plot: uPlot): number | null => {
        const at = plot.posToVal(plot.cursor.left!, "x");
        return at < x[0]! || at >= x.at(-1)! ? null : x.findLastIndex((edge) => edge <= at);
      };
      const select = (bar: number): void =>
        goTo([bucketAt(buckets, bars.lefts[bar]! / 2 + bars.rights[bar]! / 2), 2]);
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
          setCursor: [(plot) => setHovered(barUnder(plot))],
          ready: [(plot) => plot.over.addEventListener("click", () => select(barUnder(plot) ?? 0))],
        },
      };
      return { options, data: [x, [...bars.counts, bars.counts.at(-1)!]] as uPlot.AlignedData };
    },
    [bars],
  );
  if (buckets.counts.length === 0) return <p class="muted">This histogram has no buckets.</p>;
  const { lefts, rights, counts } = hovered === null ? buckets : bars;
  const at = hovered ?? selection.value.cursor[0]!;
  const isShared = hovered !== null && bars !== buckets;
  return (
    <>
      <div class="line">
        <Plot class="buckets-plot" label={describeBuckets(buckets)} build={build} />
      </div>
      <p class="readout">
        From {rounded(lefts[at]!)} to {rounded(rights[at]!)}: {isShared && "about "}
        <b>{plural(isShared ? Math.round(counts[at]!) : counts[at]!, "value")}</b>
      </p>
      {bars !== buckets && (
        <p class="muted">
          The {whole(buckets.counts.length)} logged buckets differ in width, so their counts are
          shared out among {EVEN_BINS} equal bars.
        </p>
      )}
    </>
  );
}
