// Indexes, and the part of a tensor that is on show.

/** From `start` up to, but not including, `end`. */
export interface Range {
  start: number;
  end: number;
}

export interface Selection {
  /** The selected element. It also fixes every axis that has no range. */
  cursor: number[];
  /** The current slice. */
  ranges: (Range | null)[];
  /** The axes that run down and across. Each has a range. */
  rowAxis: number | null;
  columnAxis: number | null;
}

/** Evenly spaced row-major positions, in rows and columns. */
export interface Plane {
  offset: number;
  rows: number;
  columns: number;
  rowStride: number;
  columnStride: number;
}

/** A rectangle of a plane. */
export interface Area {
  row: number;
  column: number;
  rows: number;
  columns: number;
}

export const clamp = (value: number, low: number, high: number): number =>
  Math.max(low, Math.min(high, value));

export const product = (sizes: readonly number[]): number => sizes.reduce((a, b) => a * b, 1);

export const sequence = (start: number, end: number): number[] =>
  Array.from({ length: Math.max(0, end - start) }, (_, i) => start + i);

export const stridesOf = (shape: readonly number[]): number[] =>
  shape.map((_, axis) => product(shape.slice(axis + 1)));

export const positionOf = (index: readonly number[], shape: readonly number[]): number =>
  index.reduce((position, at, axis) => position * shape[axis]! + at, 0);

export const indexAt = (position: number, shape: readonly number[]): number[] =>
  stridesOf(shape).map((stride, axis) => Math.floor(position / stride) % shape[axis]!);

/** Shows two axes whole, and fixes the others at the cursor. */
export function showAxes(
  shape: readonly number[],
  cursor: number[],
  rowAxis: number | null,
  columnAxis: number | null,
): Selection {
  const ranges = shape.map((end, axis) =>
    axis === rowAxis || axis === columnAxis ? { start: 0, end } : null,
  );
  return { cursor, ranges, rowAxis, columnAxis };
}

/** The indexes that a shown axis runs through. A missing axis has just one. */
export const rangeOf = ({ ranges }: Selection, axis: number | null): Range =>
  (axis === null ? null : ranges[axis]) ?? { start: 0, end: 1 };

/** The index of a cell of the plane on show. */
export function indexOfCell(selection: Selection, row: number, column: number): number[] {
  return selection.cursor.map((at, axis) => {
    if (axis === selection.rowAxis) return rangeOf(selection, axis).start + row;
    return axis === selection.columnAxis ? rangeOf(selection, axis).start + column : at;
  });
}

export function cellOfCursor(selection: Selection): { row: number; column: number } {
  const along = (axis: number | null): number =>
    axis === null ? 0 : selection.cursor[axis]! - rangeOf(selection, axis).start;
  return { row: along(selection.rowAxis), column: along(selection.columnAxis) };
}

export function planeOf(selection: Selection, shape: readonly number[]): Plane {
  const strides = stridesOf(shape);
  const [down, across] = [selection.rowAxis, selection.columnAxis].map((axis) => {
    const { start, end } = rangeOf(selection, axis);
    return { size: end - start, stride: axis === null ? 0 : strides[axis]! };
  });
  return {
    offset: positionOf(indexOfCell(selection, 0, 0), shape),
    rows: down!.size,
    columns: across!.size,
    rowStride: down!.stride,
    columnStride: across!.stride,
  };
}

export const positionIn = (plane: Plane, row: number, column: number): number =>
  plane.offset + row * plane.rowStride + column * plane.columnStride;

export const crop = (plane: Plane, { row, column, rows, columns }: Area): Plane => ({
  ...plane,
  offset: positionIn(plane, row, column),
  rows,
  columns,
});

/** The current slice in NumPy's notation. */
export function sliceText(
  { ranges, cursor }: Pick<Selection, "ranges" | "cursor">,
  shape: readonly number[],
): string {
  const parts = ranges.map((range, axis) => {
    if (range === null) return cursor[axis];
    return range.end - range.start === shape[axis] ? ":" : `${range.start}:${range.end}`;
  });
  return parts.join(", ");
}

/** What the Line view shows of a selection: its columns, or its rows if there is only one column. */
export function lineOf(selection: Selection): Selection {
  const { cursor, ranges, rowAxis, columnAxis } = selection;
  const { start, end } = rangeOf(selection, columnAxis);
  const axis = end - start > 1 ? columnAxis : rowAxis;
  const only = ranges.map((range, other) => (other === axis ? range : null));
  return { cursor, ranges: only, rowAxis: axis, columnAxis: null };
}
