// The selected element and the slice on show, which every view shares.
import { batch, signal } from "@preact/signals";
import {
  clamp,
  indexAt,
  indexOfCell,
  positionOf,
  type Range,
  type Selection,
  sequence,
  showAxes,
} from "../display/geometry.js";
import type { ImageLayout } from "../display/layouts.js";
import { type Contents, keyOf, type Special, type TensorAddress } from "../display/types.js";
import type { TypedSlice } from "../worker/slice-text.js";
import { engine } from "./engine.js";

export const selection = signal<Selection>(showAxes([], [], null, null));

/** How the Image view reads the shape. */
export const imageLayout = signal<ImageLayout | null>(null);
/** Counts the moves to an element, so that a view brings it into sight even if it is the same. */
export const reveals = signal(0);

let shape: number[] = [];

/** The last two of some axes, passing over those of length 1. */
function lastLongAxes(axes: number[], lengthOf: (axis: number) => number): number[] {
  const isLong = (axis: number): number => Number(lengthOf(axis) > 1);
  return axes
    .toSorted((a, b) => isLong(a) - isLong(b))
    .slice(-2)
    .sort((a, b) => a - b);
}

/** An image's height and width, or else the last two long axes. */
function firstAxes([layout]: ImageLayout[]): [number | null, number | null] {
  if (layout?.likely) return [layout.height, layout.width];
  const [rows = null, columns = null] = lastLongAxes(
    sequence(0, shape.length),
    (axis) => shape[axis]!,
  );
  return [rows, columns];
}

/** Going from one tensor to another of its shape keeps the place. */
export function resetSelection(
  next: Contents,
  previous: Contents | null,
  layout: string | null = null,
): void {
  const isAlike =
    String(next.shape) === String(previous?.shape ?? "none") &&
    next.layouts.length === previous?.layouts.length &&
    next.layouts.every(({ label }) => previous.layouts.some((other) => other.label === label));
  if (isAlike) return;
  shape = next.shape;
  const { layouts } = next;
  imageLayout.value = layouts.find(({ label }) => label === layout) ?? layouts[0] ?? null;
  selection.value = showAxes(
    shape,
    shape.map(() => 0),
    ...firstAxes(layouts),
  );
}

/** Selects an element, and widens the slice if it lies outside. */
export function goTo(cursor: number[]): void {
  const now = selection.peek();
  const ranges = now.ranges.map((range, axis) =>
    range && (cursor[axis]! < range.start || cursor[axis]! >= range.end)
      ? { start: 0, end: shape[axis]! }
      : range,
  );
  batch(() => {
    selection.value = { ...now, cursor, ranges };
    reveals.value++;
  });
}

/** The NaN or infinity that was last gone to. */
export const foundSpecial = signal<{ tensor: string; kind: Special; position: number } | null>(
  null,
);

/** Goes to the first such element of the tensor on show, and from then on to the next. */
export async function goToSpecial(target: TensorAddress, kind: Special): Promise<void> {
  const [tensor, last, own] = [keyOf(target), foundSpecial.peek(), shape];
  const goesOn = last?.tensor === tensor && last.kind === kind;
  const from = goesOn ? positionOf(selection.peek().cursor, shape) : -1;
  const position = await engine.find(target, kind, from);
  if (position === null || shape !== own) return;
  foundSpecial.value = { tensor, kind, position };
  goTo(indexAt(position, shape));
}

export const goToCell = (row: number, column: number): void =>
  goTo(indexOfCell(selection.peek(), row, column));

/** Taking the axis that the other direction shows swaps the two. A typed slice keeps its ranges. */
export function setAxis(direction: "rowAxis" | "columnAxis", axis: number): void {
  const now = selection.peek();
  const other = direction === "rowAxis" ? "columnAxis" : "rowAxis";
  const before = now[direction];
  const next = { ...now, [direction]: axis };
  if (now[other] === axis) next[other] = before;
  if (now.ranges[axis] === null) {
    // The new axis is shown whole. The one that gives way is fixed, unless it has been narrowed.
    const isWhole = ({ start, end }: Range, at: number): boolean => end - start === shape[at];
    next.ranges = now.ranges
      .map((range, at) => (range && at === before && isWhole(range, at) ? null : range))
      .with(axis, { start: 0, end: shape[axis]! });
  }
  selection.value = next;
}

/**
 * Shows `axes` if they have ranges, and otherwise the longer axes that do. With no range, it is
 * just an index to go to.
 */
export function applySlice(
  typed: TypedSlice,
  near = selection.peek().cursor,
  axes: number[] = [],
): void {
  const ranges = typed.map((part) => (typeof part === "number" ? null : part));
  const cursor = typed.map((part, axis) =>
    typeof part === "number" ? part : clamp(near[axis] ?? 0, part.start, part.end - 1),
  );
  const ranged = sequence(0, typed.length).filter((axis) => ranges[axis]);
  if (ranged.length === 0) return goTo(cursor);
  const lengthOf = (axis: number): number => {
    const { start = 0, end = 0 } = ranges[axis] ?? {};
    return end - start;
  };
  const now = selection.peek();
  const current = [now.rowAxis ?? -1, now.columnAxis ?? -1];
  let shown = lastLongAxes(ranged, lengthOf);
  if (current.every((axis) => lengthOf(axis) > 1)) shown = current;
  if (axes.length > 0 && axes[0] !== axes[1] && axes.every(lengthOf)) shown = axes;
  const [rowAxis = null, columnAxis = null] = shown;
  selection.value = { cursor, ranges, rowAxis, columnAxis };
}
