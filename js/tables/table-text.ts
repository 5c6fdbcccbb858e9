// A table as CSV, or as JSON lines with plain values.
import { isFormula, textCell, textOf } from "../files/csv.js";
import { SENT_VALUES } from "../generated/bindings/bridge/example-arguments.js";
import { quote } from "../base/errors.js";
import type { Warn } from "../base/warnings.js";
import { lines } from "../examples/lines-module.js";
import type { TableBatch, TableColumn } from "./table.js";
import { unpack } from "../examples/values.js";
import { sentValuesOf, type WholeColumn } from "../examples/whole-columns.js";

/** The JSON of each row's values. */
function jsonCells(column: WholeColumn, { isList }: TableColumn): string[] {
  const values = sentValuesOf(column);
  return lines
    .call((wasm, host) => wasm.printCells(SENT_VALUES.send(host, values), isList))
    .split("\n");
}

function joinRows(size: number, cells: string[][], join: (row: string[]) => string): string {
  let text = "";
  for (let row = 0; row < size; row++) text += join(cells.map((column) => column[row] as string));
  return text;
}

export async function* flatLinesOf(
  columns: readonly TableColumn[],
  batches: AsyncIterable<TableBatch>,
): AsyncGenerator<string> {
  const keys = columns.map(({ name }) => `${quote(name)}:`);
  const join = (row: string[]): string => `{${row.map((cell, i) => keys[i] + cell).join(",")}}\n`;
  for await (const batch of batches) {
    const cells = columns.map((column, i) => jsonCells(batch.columns[i] as WholeColumn, column));
    yield joinRows(batch.size, cells, join);
  }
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
  const { values: packed, rowSplits, missing } = values;
  if (isList || !("offsets" in packed)) {
    const cellOf = (json: string): string => (isList ? textCell(json) : json);
    return jsonCells(values, column).map((json, row) => (missing?.[row] ? "" : cellOf(json)));
  }
  if (!isText)
    warn({
      code: "CHANGED_VALUE",
      message: `in ${quote(name)}, bytes that are not UTF-8 are written as \\xNN`,
    });
  const strings = unpack(packed.bytes, packed.offsets);
  return Array.from(rowSplits.subarray(0, -1), (start, row) =>
    missing?.[row] ? "" : guardedCell(textOf(strings[start] as Uint8Array), name, warn),
  );
}

/** A list is one cell, with a JSON array in it. A missing feature is an empty cell. */
export async function* csvOf(
  columns: readonly TableColumn[],
  batches: AsyncIterable<TableBatch>,
  warn: Warn,
): AsyncGenerator<string> {
  yield `${columns.map(({ name }) => guardedCell(name, name, warn)).join(",")}\n`;
  for await (const batch of batches) {
    const cells = columns.map((column, i) =>
      csvCells(batch.columns[i] as WholeColumn, column, warn),
    );
    yield joinRows(batch.size, cells, (row) => `${row.join(",")}\n`);
  }
}
