import type { Warn } from "../base/warnings.js";
import { MAX_CELLS } from "../examples/whole-columns.js";
import type { Table } from "./table.js";
import { csvOf, flatLinesOf } from "./table-text.js";

export type TableFormat = "parquet" | "csv" | "jsonl";

/** The pieces of a file that holds the next `count` rows of a table. */
export async function* encodeTable(
  table: Table,
  count: number,
  format: TableFormat,
  warn: Warn,
): AsyncGenerator<string | Uint8Array> {
  const { columns } = table;
  if (format === "parquet") {
    yield* (await import("./to-parquet.js")).parquetOf(columns, table.take(count));
    return;
  }
  const batches = table.take(count, Math.ceil(MAX_CELLS / columns.length));
  yield* format === "csv" ? csvOf(columns, batches, warn) : flatLinesOf(columns, batches);
}
