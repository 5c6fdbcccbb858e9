// The ways in which a shape can be read as images.
import { product, type Selection, sequence, stridesOf } from "./geometry.js";

export interface ImageLayout {
  label: string;
  height: number;
  width: number;
  /** The axis of grey, RGB or RGBA channels. Every axis not named here counts tiles. */
  channels: number | null;
  /** Whether the shape alone suggests it. */
  likely: boolean;
}

const MAX_KERNEL = 11;
/** The filters that cut an image into patches are larger. */
const MAX_PATCH = 32;
export const MIN_PICTURE = 8;
/** Pictures are often fed to a network at these sizes, and its layers seldom have so many channels. */
const PICTURE_SIDES = [28, 224, 227, 299];

/** The likeliest come first. Filters nearly always have negative values, and pictures seldom. */
export function imageLayouts(
  shape: readonly number[],
  { hasNegatives }: { hasNegatives: boolean },
): ImageLayout[] {
  const rank = shape.length;
  const layouts: ImageLayout[] = [];
  const isColour = (axis: number): boolean => [1, 3, 4].includes(shape[axis]!);
  const isPicture = (axis: number): boolean =>
    Math.min(shape[axis]!, shape[axis + 1]!) >= MIN_PICTURE;
  const add = (label: string, height: number, channels: number | null, likely: boolean): number =>
    layouts.push({ label, height, width: height + 1, channels, likely });

  if (rank >= 3 && isColour(rank - 1)) {
    add("Height, width, channels", rank - 3, rank - 1, isPicture(rank - 3));
  }
  if (rank === 4 && Math.max(shape[0]!, shape[1]!) <= MAX_PATCH) {
    const [height, width, inputs] = shape as [number, number, number];
    const isKernel = Math.max(height, width) <= MAX_KERNEL || isColour(2);
    // A batch of images with channels first begins with two small numbers too.
    const hasPictureSides = shape.slice(2).every((size) => PICTURE_SIDES.includes(size));
    const looksLikeBatch = height !== width || hasPictureSides || !hasNegatives;
    const isBatch = looksLikeBatch && isColour(1) && isPicture(2);
    const likely = Math.min(height, width) > 1 && isKernel && !isBatch;
    if (inputs === 3) add("Filters in colour", 0, 2, likely);
    add("Filters, one tile per channel", 0, null, likely);
  }
  if (rank >= 3 && isColour(rank - 3)) {
    add("Channels, height, width", rank - 2, rank - 3, isPicture(rank - 2));
  }
  if (rank >= 2) {
    const isBatch = rank > 2 && shape.at(-1) === shape.at(-2) && isPicture(rank - 2);
    add("Grey, last two axes", rank - 2, null, isBatch);
  }
  if (rank >= 3) {
    const isMaps = shape.at(-2) === shape.at(-3) && isPicture(rank - 3);
    add("Grey, one tile per channel", rank - 3, null, isMaps);
  }
  return layouts.sort((a, b) => Number(b.likely) - Number(a.likely));
}

export const tileAxes = (shape: readonly number[], layout: ImageLayout): number[] =>
  sequence(0, shape.length).filter(
    (axis) => ![layout.height, layout.width, layout.channels].includes(axis),
  );

export const countTiles = (shape: readonly number[], layout: ImageLayout): number =>
  product(tileAxes(shape, layout).map((axis) => shape[axis]!));

/** The index of a tile's first element. */
export function tileOrigin(shape: readonly number[], layout: ImageLayout, tile: number): number[] {
  const axes = tileAxes(shape, layout);
  const strides = stridesOf(axes.map((axis) => shape[axis]!));
  return shape.map((size, axis) =>
    axes.includes(axis) ? Math.floor(tile / strides[axes.indexOf(axis)]!) % size : 0,
  );
}

/** The image that the cursor is in, with all its channels. */
export function imageAt(now: Selection, shape: readonly number[], layout: ImageLayout): Selection {
  const fixed = tileAxes(shape, layout);
  return {
    ...now,
    ranges: shape.map((end, axis) => (fixed.includes(axis) ? null : { start: 0, end })),
  };
}
