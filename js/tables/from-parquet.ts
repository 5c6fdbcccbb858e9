// Parquet files as Examples. Only the command loads this, and only to read one.
import {
  type AsyncBuffer,
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { inFile } from "../io/faults.js";
import type { Data } from "../io/data.js";
import type { Input } from "../io/inputs.js";
import { quote, TensorProtoError } from "../base/errors.js";
import type { Warn } from "../base/warnings.js";
import { encodeExamples } from "../examples/encode.js";
import { type ParquetColumn, parquetColumnsOf } from "./parquet-columns.js";
import type { ColumnValue } from "../examples/types.js";

const BATCH_ROWS = 8192;
const BATCH_BYTES = 8 << 20;
/** Spark and Hive keep a column's value in the name of a folder, as in `year=2024/`. */
const PARTITION = /(?:^|\/)([^/=]+)=[^/]*(?=\/)/g;

/** Text keeps its bytes, whether or not they are UTF-8. */
const asBytes = (bytes: Uint8Array): Uint8Array => bytes;
const PARSERS = { stringFromBytes: asBytes, jsonFromBytes: asBytes };

function bufferOf(data: Data): AsyncBuffer {
  const slice = async (start: number, end = data.size): Promise<ArrayBuffer> => {
    if (!(start >= 0 && start <= end && end <= data.size))
      throw new Error("a part lies outside it");
    const bytes = new Uint8Array(end - start);
    await data.fill(bytes, start);
    return bytes.buffer;
  };
  return { byteLength: data.size, slice };
}

/** The library throws plain errors. */
function damaged(cause: unknown): never {
  if (cause instanceof TensorProtoError) throw cause;
  const message = `the Parquet file is damaged or cut short: ${quote((cause as Error).message)}`;
  throw new TensorProtoError("MALFORMED", message, { cause });
}

class ParquetFile {
  readonly #columns: ParquetColumn[];

  constructor(
    readonly file: AsyncBuffer,
    readonly metadata: FileMetaData,
    readonly warn: Warn,
  ) {
    this.#columns = parquetColumnsOf(parquetSchema(metadata));
    const doubles = this.#columns.filter(({ isDouble }) => isDouble).map(({ name }) => quote(name));
    if (doubles.length > 0) {
      warn({
        code: "CHANGED_VALUE",
        message: `an Example has no float64, so these were rounded to float32: ${doubles.join(", ")}`,
      });
    }
  }

  async *batches(): AsyncGenerator<Uint8Array[]> {
    const features = Object.fromEntries(this.#columns.map(({ name, dtype }) => [name, { dtype }]));
    let first = 0;
    for (const group of this.metadata.row_groups) {
      const rows = Number(group.num_rows);
      const cells: [string, unknown[]][] = [];
      for (const column of this.#columns)
        cells.push([column.name, await this.#read(column, first, rows)]);
      const fitting = Math.ceil((rows * BATCH_BYTES) / Math.max(1, Number(group.total_byte_size)));
      const step = Math.min(BATCH_ROWS, fitting);
      for (let start = 0; start < rows; start += step) {
        const size = Math.min(step, rows - start);
        const columns = cells.map(([name, all]) => [name, all.slice(start, start + size)]);
        const batch = { size, columns: Object.fromEntries(columns) as Record<string, ColumnValue> };
        yield encodeExamples(batch, { features });
      }
      first += rows;
    }
  }

  /** The value of each row of a group, with `undefined` for null. */
  async #read(column: ParquetColumn, first: number, rows: number): Promise<unknown[]> {
    const chunks: { rowStart: number; columnData: ArrayLike<unknown> }[] = [];
    await parquetRead({
      file: this.file,
      metadata: this.metadata,
      columns: [column.name],
      rowStart: first,
      rowEnd: first + rows,
      compressors,
      parsers: PARSERS,
      onChunk: (chunk) => chunks.push(chunk),
    }).catch(damaged);
    const cells: unknown[] = [];
    for (const { columnData } of chunks.sort((a, b) => a.rowStart - b.rowStart)) {
      for (let at = 0; at < columnData.length; at++) {
        const cell = columnData[at] ?? undefined;
        const row = first + cells.length;
        if (Array.isArray(cell)) for (const item of cell) this.#check(item, column, row);
        else if (cell !== undefined) this.#check(cell, column, row);
        cells.push(cell);
      }
    }
    if (cells.length === rows) return cells;
    return damaged(new Error(`${column.name} has ${cells.length} of the ${rows} rows of a group`));
  }

  #check(value: unknown, { name, isDouble, isUnsigned }: ParquetColumn, row: number): void {
    if (isDouble && Number.isFinite(value) && !Number.isFinite(Math.fround(value as number))) {
      this.warn({
        code: "CHANGED_VALUE",
        message: `${quote(name)} has values that are too large for float32, and became infinity`,
      });
    }
    const isNull = value === null || value === undefined;
    const isTooLarge = isUnsigned && typeof value === "bigint" && BigInt.asIntN(64, value) < 0n;
    if (!isNull && !isTooLarge) return;
    const found = isNull ? "a null inside a list" : "an integer of 2^63 or more";
    const message = `row ${row}: column ${quote(name)}: an Example cannot hold ${found}`;
    throw new TensorProtoError("INVALID_VALUE", message);
  }
}

/** An Example for each row. A null is a missing feature. It holds one row group at a time. */
export async function* recordsOfParquet(
  inputs: readonly Input[],
  warn: Warn,
): AsyncGenerator<Uint8Array[]> {
  for (const input of inputs) {
    for (const [, name = ""] of input.path.matchAll(PARTITION)) {
      warn({
        code: "LEFT_OUT",
        message: `the column ${quote(name)} is only in the names of folders, and was left out`,
      });
    }
    try {
      const file = bufferOf(await input.open());
      const metadata = await parquetMetadataAsync(file).catch(damaged);
      yield* new ParquetFile(file, metadata, warn).batches();
    } catch (error) {
      throw inFile(input.name, error);
    }
  }
}
