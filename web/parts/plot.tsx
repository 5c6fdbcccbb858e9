// uPlot as a component that follows its box and the theme.
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { fractionOf } from "../shared/colours.js";
import { sequence } from "../shared/geometry.js";
import { figure, rounded } from "../shared/words.js";
import { useSize } from "../state/hooks.js";
import { isDark } from "../state/theme.js";

export type Palette = Record<"accent" | "muted" | "line" | "text" | "surface", string>;

export type PlotOptions = Omit<uPlot.Options, "width" | "height">;

interface Props {
  class: string;
  label: string;
  /** Called again when its identity changes. */
  build: (palette: Palette) => {
    options: PlotOptions;
    data: uPlot.AlignedData;
  };
}

function paletteOf(element: Element): Palette {
  const style = getComputedStyle(element);
  const names = ["accent", "muted", "line", "text", "surface"];
  return Object.fromEntries(
    names.map((name) => [name, style.getPropertyValue(`--${name}`)]),
  ) as Palette;
}

export function Plot({ class: name, label, build }: Props) {
  const ref = useRef<HTMLDivElement>(null);
  const size = useSize(ref);
  useLayoutEffect(() => {
    if (size.width === 0) return;
    const { options, data } = build(paletteOf(ref.current!));
    const plot = new uPlot({ ...size, legend: { show: false }, ...options }, data, ref.current!);
    return () => plot.destroy();
  }, [build, size, isDark.value]);
  return <div ref={ref} class={`plot ${name}`} role="img" aria-label={label} />;
}

const WHOLE_STEPS = sequence(0, 16).flatMap((power) =>
  [1, 2, 5].map((factor) => factor * 10 ** power),
);

/** The axes and the grid. The horizontal axis has whole numbers, unless `labelX` is given. */
export function frameOptions(
  { muted, line }: Palette,
  unit: string | undefined,
  labelY: (tick: number) => string,
  labelX?: (tick: number) => string,
): Pick<PlotOptions, "scales" | "padding" | "axes"> {
  const axis = { stroke: muted, grid: { stroke: line, width: 1 }, ticks: { show: false } };
  const across: uPlot.Axis = labelX
    ? { values: (_, ticks) => ticks.map(labelX) }
    : { incrs: WHOLE_STEPS };
  return {
    scales: { x: { time: false } },
    padding: [12, 24, 0, 0],
    axes: [
      {
        ...axis,
        ...across,
        label: unit,
        labelFont: "12px system-ui",
        size: 28,
        space: labelX ? 56 : 64,
      },
      {
        ...axis,
        // A logarithmic axis leaves most of its ticks without a value.
        values: (_, ticks: (number | null)[]) =>
          ticks.map((tick) => (tick === null ? "" : labelY(tick))),
        size: (_, labels) => 16 + 7 * Math.max(3, ...(labels ?? []).map((text) => text.length)),
      },
    ],
  };
}

/**
 * uPlot's ticks fail on values that are huge, tiny or nearly equal. Those are plotted as fractions
 * of their range and labelled with what they stand for.
 */
export function plottable(values: (number | null | undefined)[], base = 0n) {
  let [min, max] = [Infinity, -Infinity];
  for (const value of values) {
    if (typeof value === "number") [min, max] = [Math.min(min, value), Math.max(max, value)];
  }
  const size = Math.max(-min, max, 0);
  const isPlain =
    size === 0 || (size > 1e-9 && size < 1e12 && (min === max || max - min > size * 1e-4));
  const scale = { min, max, base, isInteger: false };
  if (isPlain) {
    const label = (tick: number) => (base === 0n ? rounded(tick, 6) : figure(tick, scale));
    return { place: (value: number) => value, label };
  }
  return {
    place: (value: number) => fractionOf(value, min, max),
    label: (tick: number) =>
      tick < 0 || tick > 1 ? "" : figure(min * (1 - tick) + max * tick, scale, 3),
  };
}

/** A vertical line from the top, through a share of the height. */
export function drawRule(plot: uPlot, x: number, colour: string, share = 1): void {
  const { ctx, bbox } = plot;
  ctx.fillStyle = colour;
  ctx.fillRect(
    plot.valToPos(x, "x", true) - uPlot.pxRatio,
    bbox.top,
    2 * uPlot.pxRatio,
    share * bbox.height,
  );
}
