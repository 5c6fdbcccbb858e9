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

const COLOURS = [1, 3, 4];
const MAX_KERNEL = 11;
/** The filters that cut an image into patches are larger. */
const MAX_PATCH = 32;
export const MIN_PICTURE = 8;
/** Bytes that go no higher are the classes of a mask, and would all look black among 256 levels. */
export const MAX_MASK_LEVEL = 31;
/** Pictures are often fed to a network at these sizes, and its layers seldom have so many channels. */
const PICTURE_SIDES = [28, 224, 227, 299];

export type FilterOrder =
  "height, width, in, out" | "out, height, width, in" | "out, in, height, width";

interface Hints {
  /** Filters nearly always have negative values, and pictures seldom. */
  hasNegatives: boolean;
  /** The orders that the file's format uses for filters. TensorFlow's is the default. */
  filterOrders?: FilterOrder[];
}

/** A batch of images begins or ends with small numbers too. */
function looksLikeBatch(shape: readonly number[], order: FilterOrder, { hasNegatives }: Hints) {
  const sides = order === "out, height, width, in" ? shape.slice(1, 3) : shape.slice(2);
  const hasPictureSides = sides.every((size) => PICTURE_SIDES.includes(size));
  if (order !== "height, width, in, out") return hasPictureSides;
  const canBeBatch = COLOURS.includes(shape[1]!) && Math.min(...sides) >= MIN_PICTURE;
  return canBeBatch && (shape[0] !== shape[1] || hasPictureSides || !hasNegatives);
}

function filterLayouts(shape: readonly number[], order: FilterOrder, hints: Hints): ImageLayout[] {
  const axes = order.split(", ");
  const [height, inputs] = [axes.indexOf("height"), axes.indexOf("in")];
  const sides = shape.slice(height, height + 2);
  if (Math.max(...sides) > MAX_PATCH) return [];
  const isKernel = Math.max(...sides) <= MAX_KERNEL || COLOURS.includes(shape[inputs]!);
  // Where a format has two orders, only square sides show which is meant.
  const isMeant = (hints.filterOrders?.length ?? 1) === 1 || sides[0] === sides[1];
  const likely =
    Math.min(...sides) > 1 && isKernel && isMeant && !looksLikeBatch(shape, order, hints);
  const name = height === 0 ? "Filters" : `Filters [${order}]`;
  const layout = { height, width: height + 1, likely };
  return [
    ...(shape[inputs] === 3 ? [{ ...layout, label: `${name} in colour`, channels: inputs }] : []),
    { ...layout, label: `${name}, one tile per channel`, channels: null },
  ];
}

/** The likeliest layouts come first. */
export function imageLayouts(shape: readonly number[], hints: Hints): ImageLayout[] {
  const rank = shape.length;
  const layouts: ImageLayout[] = [];
  const isColour = (axis: number): boolean => COLOURS.includes(shape[axis]!);
  const isPicture = (axis: number): boolean =>
    Math.min(shape[axis]!, shape[axis + 1]!) >= MIN_PICTURE;
  const add = (label: string, height: number, channels: number | null, likely: boolean): number =>
    layouts.push({ label, height, width: height + 1, channels, likely });

  const filtersIn = (orders: FilterOrder[]): ImageLayout[] =>
    rank === 4 ? orders.flatMap((order) => filterLayouts(shape, order, hints)) : [];

  // A format that has one order settles what its shapes mean.
  const { filterOrders = ["height, width, in, out"] } = hints;
  const isSettled = hints.filterOrders?.length === 1;
  if (isSettled) layouts.push(...filtersIn(filterOrders));
  if (rank >= 3 && isColour(rank - 1)) {
    add("Height, width, channels", rank - 3, rank - 1, isPicture(rank - 3));
  }
  // Of two square pairs of axes, as in [8, 8, 3, 3], the smaller is the filter's.
  const bySide = (a: ImageLayout, b: ImageLayout): number => shape[a.height]! - shape[b.height]!;
  if (!isSettled) layouts.push(...filtersIn(filterOrders).sort(bySide));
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
