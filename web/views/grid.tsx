// Exact values, in a grid that draws only what shows.
import { useState } from "preact/hooks";
import { PlaneControls } from "../parts/axes.js";
import { moveByKey } from "../parts/keys.js";
import { type Box, boxStyle, itemsIn, px, Scroller } from "../parts/scroller.js";
import { colourOf, css, type Scale, scaleOf } from "../display/colours.js";
import { cellOfCursor, crop, type Plane, planeOf, rangeOf, sequence } from "../display/geometry.js";
import type { TensorAddress, ViewProps } from "../display/types.js";
import { engine } from "../state/engine.js";
import { useAnswer } from "../state/hooks.js";
import { goToCell, reveals, selection } from "../state/selection.js";

const ROW_HEIGHT = 26;
/** At least the width of a character of the grid's font. */
const CHARACTER = 7.9;
const PADDING = 20;
const HEX_CHARACTERS = 48;

interface CellsProps {
  target: TensorAddress;
  port: Box;
  plane: Plane;
  width: number;
  headerWidth: number;
  asHex: boolean;
  scale: Scale | null;
}

const SIGNS: Scale = { diverging: true, low: -1.4, high: 1.4 };

/** Stronger away from zero, and faint enough to read over in either theme. */
function tint(value: number | undefined, scale: Scale | null): string | undefined {
  if (value === undefined || scale === null) return undefined;
  if (!Number.isFinite(value)) return css(colourOf(value, scale), 0.4);
  if (scale.low === scale.high) return undefined;
  const strength = Math.abs(value) / Math.max(-scale.low, scale.high);
  return css(colourOf(scale.diverging ? Math.sign(value) : -1, SIGNS), 0.3 * strength);
}

function Cells({ target, port, plane, width, headerWidth, asHex, scale }: CellsProps) {
  const rows = itemsIn(port.top, port.height, ROW_HEIGHT, plane.rows, 4);
  // Half a number would read as another number, so columns scroll whole where there is room.
  const left = 2 * width < port.width ? Math.ceil(port.left / width - 0.01) * width : port.left;
  const columns = itemsIn(left, port.width, width, plane.columns, 1);
  const area = {
    row: rows.start,
    column: columns.start,
    rows: rows.end - rows.start,
    columns: columns.end - columns.start,
  };
  const { value: cells } = useAnswer(
    async () => ({ area, ...(await engine.cells(target, crop(plane, area), asHex)) }),
    [plane, area, asHex],
  );
  const now = selection.value;
  const cursor = cellOfCursor(now);
  const boxOf = (column: number) =>
    boxStyle({ left: headerWidth + column * width - left, top: 0, width, height: ROW_HEIGHT });

  /** The first digits of a number would read as another number too. */
  const isCut = (column: number): boolean =>
    scale !== null &&
    headerWidth + width <= port.width &&
    headerWidth + (column + 1) * width - left - PADDING / 2 > port.width;

  const cell = (row: number, column: number) => {
    const [down, across] = [row - (cells?.area.row ?? 0), column - (cells?.area.column ?? 0)];
    const isFetched = cells && down >= 0 && across >= 0 && across < cells.area.columns;
    const at = isFetched ? down * cells.area.columns + across : -1;
    const isSelected = row === cursor.row && column === cursor.column;
    return (
      <div
        key={column}
        id={`cell-${row}-${column}`}
        role="gridcell"
        aria-colindex={column + 2}
        aria-selected={isSelected}
        style={{ ...boxOf(column), background: tint(cells?.numbers?.[at], scale) }}
        class={isCut(column) ? "cut" : undefined}
        onClick={() => goToCell(row, column)}
      >
        {isCut(column) ? "…" : cells?.texts[at]}
        {cells?.bits && !isCut(column) && <small> {cells.bits[at]}</small>}
      </div>
    );
  };
  const titleOf = (column: number) =>
    now.columnAxis === null ? "value" : rangeOf(now, now.columnAxis).start + column;
  const shownColumns = sequence(columns.start, columns.end);
  const header = { width: px(headerWidth), height: px(ROW_HEIGHT) };
  return (
    <>
      <div role="row" aria-rowindex={1} class="grid-head">
        <div role="columnheader" class="corner" aria-colindex={1} style={header}>
          <span class="unseen">Index</span>
        </div>
        {shownColumns.map((column) => (
          <div key={column} role="columnheader" aria-colindex={column + 2} style={boxOf(column)}>
            {isCut(column) ? <span class="unseen">{titleOf(column)}</span> : titleOf(column)}
          </div>
        ))}
      </div>
      {sequence(rows.start, rows.end).map((row) => (
        <div
          key={row}
          role="row"
          aria-rowindex={row + 2}
          style={{ top: px((row + 1) * ROW_HEIGHT - port.top) }}
        >
          <div role="rowheader" aria-colindex={1} style={header}>
            {rangeOf(now, now.rowAxis).start + row}
          </div>
          {shownColumns.map((column) => cell(row, column))}
        </div>
      ))}
    </>
  );
}

export function GridView({ subject: { target }, contents }: ViewProps) {
  const { dtype, shape, count, stats, cellWidth } = contents;
  const [asHex, setHex] = useState(false);
  if (count === 0) return <p class="muted">This tensor has no elements.</p>;
  const now = selection.value;
  const plane = planeOf(now, shape);
  const cursor = cellOfCursor(now);
  const digits = (axis: number | null): number => String(rangeOf(now, axis).end).length;
  const characters = Math.max(
    asHex ? Math.min(3 * cellWidth, HEX_CHARACTERS) : cellWidth,
    digits(now.columnAxis),
    5,
  );
  const width = Math.ceil(characters * CHARACTER) + PADDING;
  const headerWidth = Math.ceil(Math.max(2, digits(now.rowAxis)) * CHARACTER) + PADDING;
  const onKeyDown = (event: KeyboardEvent): void => {
    const to = moveByKey(event, cellOfCursor(selection.peek()), plane);
    if (to) goToCell(to.row, to.column);
  };
  return (
    <>
      <div class="controls">
        <PlaneControls shape={shape} />
        {dtype === "string" && (
          <label>
            <input type="checkbox" checked={asHex} onChange={() => setHex(!asHex)} />
            Show as hex
          </label>
        )}
      </div>
      <Scroller
        class={stats ? "grid numeric" : "grid"}
        role="grid"
        aria-label="Values"
        aria-rowcount={plane.rows + 1}
        aria-colcount={plane.columns + 1}
        aria-activedescendant={`cell-${cursor.row}-${cursor.column}`}
        extent={{
          width: headerWidth + plane.columns * width,
          height: (plane.rows + 1) * ROW_HEIGHT,
        }}
        // The headers cover the port's edges, so the cell is revealed with room for them.
        reveal={{
          left: cursor.column * width,
          top: cursor.row * ROW_HEIGHT,
          width: headerWidth + width,
          height: 2 * ROW_HEIGHT,
        }}
        revealKey={reveals.value}
        onKeyDown={onKeyDown}
      >
        {(port) => (
          <Cells
            {...{ target, port, plane, width, headerWidth, asHex }}
            scale={stats && scaleOf(stats)}
          />
        )}
      </Scroller>
    </>
  );
}
