// uPlot as a component that follows its box and the theme.
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { fractionOf } from "../display/colours.js";
import { clamp, sequence } from "../display/geometry.js";
import { figure, rounded } from "../display/words.js";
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
        values: (_, ticks) => ticks.map(labelY),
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

const MAX_LOG_TICKS = 6;

/** Whole powers of ten where there are a few of them, and otherwise round numbers. */
function logTicks(low: number, high: number): number[] {
  const decades = high - low;
  if (decades >= 2) {
    const step = Math.ceil(decades / MAX_LOG_TICKS);
    return sequence(Math.ceil(low / step), Math.floor(high / step) + 1).map((i) => i * step);
  }
  const digits = clamp(Math.ceil(0.5 - Math.log10(decades)), 1, 15);
  const ticks = sequence(0, MAX_LOG_TICKS).map((i) => {
    const value = 10 ** (low + (decades * (i + 0.5)) / MAX_LOG_TICKS);
    return Math.log10(Number(value.toPrecision(digits)));
  });
  return [...new Set(ticks)].filter((tick) => tick >= low && tick <= high);
}

/** uPlot's own logarithmic scale never finishes on values below 1e-22, so it is given their logarithms. */
export function logarithmic(values: number[]) {
  const [min, max] = boundsOf(values.map(Math.log10));
  const margin = max - min > 1e-9 ? (max - min) / 25 : 0.5;
  return {
    place: Math.log10,
    label: (tick: number) => rounded(Number((10 ** tick).toPrecision(10)), 10),
    range: [min - margin, max + margin] as [number, number],
    ticks: logTicks(min - margin, max + margin),
  };
}

export function boundsOf(numbers: number[]): [number, number] {
  if (numbers.length === 0) return [1, 1];
  return [numbers.reduce((a, b) => Math.min(a, b)), numbers.reduce((a, b) => Math.max(a, b))];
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
