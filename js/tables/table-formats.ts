import type { Warn } from "../base/warnings.js";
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
  const batches = table.take(count);
  if (format === "csv") yield* csvOf(table.columns, batches, warn);
  else if (format === "jsonl") yield* flatLinesOf(table.columns, batches);
  else yield* (await import("./to-parquet.js")).parquetOf(table.columns, batches);
}
