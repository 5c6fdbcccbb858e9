// Draws a plane of numbers.
import { colourOf, type Scale, type SpecialName, specialName } from "../display/colours.js";
import { type Plane, positionIn, type Range } from "../display/geometry.js";
import type { Numbers } from "./elements.js";

export interface Heatmap {
  image: ImageData;
  /** The first pixels that stand for NaN or an infinity, and the cell that has it. */
  marks: { x: number; y: number; row: number; column: number; name: SpecialName }[];
}

const MAX_MARKS = 100;

/** Keeps, for each pixel of a row, the value of largest magnitude. NaN counts as infinite. */
function pool(
  numbers: Numbers,
  start: number,
  stride: number,
  ends: Float64Array,
  values: Float64Array,
  sizes: Float64Array,
): void {
  for (let x = 0, column = 0, at = start; x < ends.length; x++) {
    let largest = sizes[x]!;
    for (const end = ends[x]!; column < end; column++, at += stride) {
      const value = numbers[at]!;
      if (Math.abs(value) <= largest) continue;
      largest = Number.isNaN(value) ? Infinity : Math.abs(value);
      values[x] = value;
    }
    sizes[x] = largest;
  }
}

function findCell(numbers: Numbers, plane: Plane, value: number, rows: Range, columns: Range) {
  for (let row = rows.start; row < rows.end; row++) {
    for (let column = columns.start; column < columns.end; column++) {
      if (Object.is(numbers[positionIn(plane, row, column)], value)) return { row, column };
    }
  }
  return { row: rows.start, column: columns.start };
}

/** One pixel for each cell, or for each block of cells if the plane is larger than the room. */
export function drawHeatmap(
  numbers: Numbers,
  plane: Plane,
  room: { width: number; height: number },
  scale: Scale,
): Heatmap {
  const width = Math.min(plane.columns, Math.ceil(room.width));
  const height = Math.min(plane.rows, Math.ceil(room.height));
  const image = new ImageData(width, height);
  const pixels = image.data.fill(255);
  const marks: Heatmap["marks"] = [];
  const ends = new Float64Array(width).map((_, x) => Math.ceil(((x + 1) * plane.columns) / width));
  const [values, sizes] = [new Float64Array(width), new Float64Array(width)];
  for (let y = 0, row = 0; y < height; y++) {
    sizes.fill(-1);
    const firstRow = row;
    for (const end = Math.ceil(((y + 1) * plane.rows) / height); row < end; row++) {
      pool(numbers, plane.offset + row * plane.rowStride, plane.columnStride, ends, values, sizes);
    }
    for (let x = 0, at = 4 * y * width; x < width; x++, at += 4) {
      const value = values[x]!;
      const colour = colourOf(value, scale);
      pixels[at] = colour[0];
      pixels[at + 1] = colour[1];
      pixels[at + 2] = colour[2];
      if (!Number.isFinite(value) && marks.length < MAX_MARKS) {
        const rows = { start: firstRow, end: row };
        const columns = { start: ends[x - 1] ?? 0, end: ends[x]! };
        marks.push({
          x,
          y,
          ...findCell(numbers, plane, value, rows, columns),
          name: specialName(value),
        });
      }
    }
  }
  return { image, marks };
}
