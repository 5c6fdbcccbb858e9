import { clamp } from "../display/geometry.js";

interface Cell {
  row: number;
  column: number;
}

const PAGE_ROWS = 20;

/** Where a key moves to in a table, as in a spreadsheet; `null` if it is not such a key. */
export function moveByKey(
  event: KeyboardEvent,
  { row, column }: Cell,
  { rows, columns }: { rows: number; columns: number },
): Cell | null {
  const step = event.ctrlKey || event.metaKey ? Infinity : 1;
  const corner = step > 1 || columns === 1 ? Infinity : 0;
  const moves: Record<string, [down: number, across: number] | undefined> = {
    ArrowUp: [-step, 0],
    ArrowDown: [step, 0],
    ArrowLeft: [0, -step],
    ArrowRight: [0, step],
    PageUp: [-PAGE_ROWS, 0],
    PageDown: [PAGE_ROWS, 0],
    Home: [-corner, -Infinity],
    End: [corner, Infinity],
  };
  const move = moves[event.key];
  if (!move || event.altKey || rows === 0) return null;
  event.preventDefault();
  return {
    row: clamp(row + move[0], 0, rows - 1),
    column: clamp(column + move[1], 0, columns - 1),
  };
}
