// The selected element and the slice on show, which every view shares.
import { signal } from "@preact/signals";
import { clamp, indexOfCell, type Selection, sequence, showAxes } from "../shared/geometry.js";
import { imageLayouts } from "../shared/layouts.js";
import type { Contents } from "../shared/types.js";
import type { TypedSlice } from "../worker/slice-text.js";

export const selection = signal<Selection>(showAxes([], [], null, null));

let shape: number[] = [];

/** An image's height and width, or else the last two axes, passing over those of size 1. */
function firstAxes(): [number | null, number | null] {
  const [layout] = imageLayouts(shape);
  if (layout?.likely) return [layout.height, layout.width];
  const isLong = (axis: number): number => Number(shape[axis]! > 1);
  const [rows = null, columns = null] = sequence(0, shape.length)
    .sort((a, b) => isLong(a) - isLong(b))
    .slice(-2)
    .sort((a, b) => a - b);
  return [rows, columns];
}

/** Going from one tensor to another of its shape keeps the place. */
export function resetSelection(next: Contents, previous: Contents | null): void {
  if (String(next.shape) === String(previous?.shape ?? "none")) return;
  shape = next.shape;
  selection.value = showAxes(
    shape,
    shape.map(() => 0),
    ...firstAxes(),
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
  selection.value = { ...now, cursor, ranges };
}

export const goToCell = (row: number, column: number): void =>
  goTo(indexOfCell(selection.peek(), row, column));

/** Taking the axis that the other direction shows swaps the two. */
export function setAxis(direction: "rowAxis" | "columnAxis", axis: number): void {
  const now = selection.peek();
  const other = direction === "rowAxis" ? "columnAxis" : "rowAxis";
  if (now[other] === axis && now[direction] !== null) {
    selection.value = { ...now, [direction]: axis, [other]: now[direction] };
  } else {
    const { rowAxis, columnAxis }: Selection = { ...now, [direction]: axis };
    selection.value = showAxes(
      shape,
      now.cursor,
      rowAxis,
      columnAxis === rowAxis ? null : columnAxis,
    );
  }
}

/** Shows the last two axes that have a range. With none, it is just an index to go to. */
export function applySlice(typed: TypedSlice): void {
  const ranges = typed.map((part) => (typeof part === "number" ? null : part));
  const now = selection.peek();
  const cursor = typed.map((part, axis) =>
    typeof part === "number" ? part : clamp(now.cursor[axis]!, part.start, part.end - 1),
  );
  const ranged = sequence(0, typed.length).filter((axis) => ranges[axis]);
  if (ranged.length === 0) return goTo(cursor);
  const keepsAxes = [now.rowAxis, now.columnAxis].every((axis) => axis !== null && ranges[axis]);
  const [rowAxis = null, columnAxis = null] = keepsAxes
    ? [now.rowAxis, now.columnAxis]
    : ranged.slice(-2);
  selection.value = { cursor, ranges, rowAxis, columnAxis };
}
