// A table as CSV, or as JSON lines with plain values.
import { isFormula, textCell, spelledOut } from "../files/csv.js";
import { quote } from "../base/errors.js";
import type { Warn } from "../base/warnings.js";
import { lines } from "../examples/lines-module.js";
import type { TableBatch, TableColumn } from "./table.js";
import { unpack } from "../examples/values.js";
import { hostValuesOf, type WholeColumn } from "../examples/whole-columns.js";

/** The JSON of each row's values. */
function jsonCells(column: WholeColumn, { isList }: TableColumn): string[] {
  const values = hostValuesOf(column);
  return lines.call((wasm) => wasm.printCells(values, isList)).split("\n");
}

/** How a format writes a row. */
interface RowStyle {
  /** The cells of the rows that have the feature. */
  cellsOf(values: WholeColumn, column: TableColumn): string[];
  missing: string;
  join(cells: string[]): string;
}

async function* linesOf(
  columns: readonly TableColumn[],
  batches: AsyncIterable<TableBatch>,
  style: RowStyle,
): AsyncGenerator<string> {
  for await (const batch of batches) {
    const rows = Array.from({ length: batch.size }, () => columns.map(() => style.missing));
    columns.forEach((column, place) => {
      const values = batch.columns.get(column.name);
      const cells = values ? style.cellsOf(values, column) : [];
      values?.records.forEach((record, row) => {
        (rows[record] as string[])[place] = cells[row] as string;
      });
    });
    yield rows.map((cells) => `${style.join(cells)}\n`).join("");
  }
}

export function flatLinesOf(
  columns: readonly TableColumn[],
  batches: AsyncIterable<TableBatch>,
): AsyncGenerator<string> {
  const keys = columns.map(({ name }) => `${quote(name)}:`);
  const join = (cells: string[]): string => `{${cells.map((cell, i) => keys[i] + cell).join(",")}}`;
  return linesOf(columns, batches, { cellsOf: jsonCells, missing: "null", join });
}

function guardedCell(text: string, name: string, warn: Warn): string {
  if (isFormula(text)) {
    warn({
      code: "CHANGED_VALUE",
      message: `in ${quote(name)}, text that a spreadsheet would run as a formula has a leading apostrophe`,
    });
  }
  return textCell(text);
}

function csvCells(values: WholeColumn, column: TableColumn, warn: Warn): string[] {
  const { name, isList, isText } = column;
  const { data, offsets } = values;
  if (isList) return jsonCells(values, column).map((json) => textCell(json));
  if (!offsets) return jsonCells(values, column);
  if (!isText)
    warn({
      code: "CHANGED_VALUE",
      message: `in ${quote(name)}, bytes that are not UTF-8 are written as \\xNN`,
    });
  return unpack(data as Uint8Array, offsets).map((bytes) =>
    guardedCell(spelledOut(bytes), name, warn),
  );
}

/** A list is one cell, with a JSON array in it. A missing feature is an empty cell. */
export async function* csvOf(
  columns: readonly TableColumn[],
  batches: AsyncIterable<TableBatch>,
  warn: Warn,
): AsyncGenerator<string> {
  yield `${columns.map(({ name }) => guardedCell(name, name, warn)).join(",")}\n`;
  yield* linesOf(columns, batches, {
    cellsOf: (values, column) => csvCells(values, column, warn),
    missing: "",
    join: (cells) => cells.join(","),
  });
}
