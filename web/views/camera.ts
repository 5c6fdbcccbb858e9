// Which cells of a plane fit the heatmap's box at some zoom, and how large they are drawn.
import { type Area, clamp } from "../display/geometry.js";
import type { Size } from "../state/hooks.js";

export interface Camera {
  /** 1 shows the whole plane. */
  zoom: number;
  /** The first cell shown. It keeps its fraction, so that slow drags add up. */
  row: number;
  column: number;
}

export interface Frame extends Size {
  area: Area;
  maxZoom: number;
}

export const WHOLE: Camera = { zoom: 1, row: 0, column: 0 };

const MAX_CELL = 72;
/** A thin plane is stretched until it is this thick, in pixels. */
const MIN_THICKNESS = 240;

export function frameOf(
  camera: Camera,
  plane: { rows: number; columns: number },
  room: Size,
): Frame {
  const square = Math.min(room.width / plane.columns, room.height / plane.rows, MAX_CELL);
  const along = (count: number, length: number, first: number) => {
    const stretched = Math.min(Math.min(MIN_THICKNESS, length) / count, MAX_CELL);
    const cell = Math.max(square * camera.zoom, stretched);
    const shown = clamp(Math.floor(length / cell + 1e-6), 1, count);
    return {
      first: Math.round(clamp(first, 0, count - shown)),
      shown,
      pixels: Math.round(shown * cell),
    };
  };
  const down = along(plane.rows, room.height, camera.row);
  const across = along(plane.columns, room.width, camera.column);
  return {
    area: { row: down.first, column: across.first, rows: down.shown, columns: across.shown },
    width: across.pixels,
    height: down.pixels,
    maxZoom: MAX_CELL / square,
  };
}

export const contains = (area: Area, cell: { row: number; column: number }): boolean =>
  cell.row >= area.row &&
  cell.row < area.row + area.rows &&
  cell.column >= area.column &&
  cell.column < area.column + area.columns;
