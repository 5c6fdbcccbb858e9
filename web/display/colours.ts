// From values to colours.
import { interpolateRdBu, interpolateViridis } from "d3-scale-chromatic";
import { clamp, sequence } from "./geometry.js";
import type { Summary } from "./types.js";

export interface Scale {
  diverging: boolean;
  low: number;
  high: number;
}

export type Rgb = readonly [red: number, green: number, blue: number];

/** Colours that neither ramp has. */
export const SPECIAL_COLOURS = {
  nan: [255, 0, 255],
  inf: [255, 140, 0],
  "-inf": [0, 229, 255],
} as const satisfies Record<string, Rgb>;

export type SpecialName = keyof typeof SPECIAL_COLOURS;

/** Odd, so that zero has a step of its own. */
const STEPS = 255;

/** d3 gives either "#rrggbb" or "rgb(r, g, b)". */
const parse = (colour: string): Rgb =>
  (colour.startsWith("#")
    ? colour.match(/\w\w/g)!.map((pair) => parseInt(pair, 16))
    : colour.match(/\d+/g)!.map(Number)) as [number, number, number];

const ramp = (interpolate: (fraction: number) => string): Rgb[] =>
  sequence(0, STEPS).map((step) => parse(interpolate(step / (STEPS - 1))));

const DIVERGING = ramp((fraction) => interpolateRdBu(1 - fraction));
const SEQUENTIAL = ramp(interpolateViridis);

export const rampOf = (scale: Scale): Rgb[] => (scale.diverging ? DIVERGING : SEQUENTIAL);

export const css = (colour: Rgb, opacity = 1): string => `rgb(${colour.join(" ")} / ${opacity})`;

export const specialName = (value: number): SpecialName =>
  Number.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";

/** Diverges around zero if the values do, or if `centred`. */
export function scaleOf(stats: Summary, { clip = false, centred = false } = {}): Scale {
  const [low, high] = clip ? stats.bulk : [stats.min, stats.max];
  if (Number.isNaN(low)) return { diverging: centred, low: 0, high: 0 };
  const limit = Math.max(-low, high);
  return centred || (low < 0 && high > 0)
    ? { diverging: true, low: -limit, high: limit }
    : { diverging: false, low, high };
}

/** Where a value lies between two others, even if their distance overflows. */
export function fractionOf(value: number, low: number, high: number): number {
  if (low === high) return 0.5;
  const shrink = Number.isFinite(high - low) ? 1 : 0.5;
  return clamp((value * shrink - low * shrink) / (high * shrink - low * shrink), 0, 1);
}

export function colourOf(value: number, scale: Scale): Rgb {
  if (!Number.isFinite(value)) return SPECIAL_COLOURS[specialName(value)];
  return rampOf(scale)[Math.round(fractionOf(value, scale.low, scale.high) * (STEPS - 1))]!;
}
