import type { Warn } from "../runtime/warnings.js";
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
  if (format === "csv") return yield* csvOf(table.columns, batches, warn);
  if (format === "jsonl") return yield* flatLinesOf(table.columns, batches);
  const { parquetOf } = await import("./to-parquet.js");
  yield* parquetOf(table.columns, batches);
}
