// Parquet files as Examples. Only the command loads this, and only to read one.
import { type FileMetaData, parquetMetadataAsync, type RowGroup } from "hyparquet";
import { quote, TensorProtoError, within } from "../base/errors.js";
import type { NumericArray, Tensor } from "../base/types.js";
import type { Warn } from "../base/warnings.js";
import { exactly } from "../core/cast.js";
import { checkDType } from "../base/check.js";
import { encodeExamples } from "../examples/encode.js";
import type { ColumnValue, Ragged } from "../examples/types.js";
import { MAX_CELLS, type StoredDType } from "../examples/whole-columns.js";
import type { Data } from "../io/data.js";
import { inFile } from "../io/faults.js";
import type { SourceFile } from "../io/inputs.js";
import type { ColumnChoice } from "./column-choice.js";
import { type ParquetColumn, parquetColumnsOf } from "./parquet-columns.js";
import { ParquetFeatures } from "./parquet-features.js";
import { pagesOf } from "./parquet-pages.js";
import { cannotHold, type RowRange, rowsOfPages, someRows } from "./parquet-values.js";
import { Partitions } from "./partitions.js";

/** The columns that have one value in all the rows of a file. */
type Constants = ReturnType<Partitions["valuesIn"]>;

const BATCH_ROWS = 8192;
const BATCH_BYTES = 8 << 20;

/** The library throws plain errors. */
function asDamage(cause: unknown): TensorProtoError {
  if (cause instanceof TensorProtoError) return cause;
  const message = `the Parquet file is damaged or cut short: ${quote((cause as Error).message)}`;
  return new TensorProtoError("MALFORMED", message, { cause });
}

/** The bytes have a buffer of their own, as the library reads up to a buffer's end. */
async function readPart(data: Data, start: number, end: number): Promise<Uint8Array<ArrayBuffer>> {
  if (!(start >= 0 && start <= end && end <= data.size)) throw new Error("a part lies outside it");
  const bytes = new Uint8Array(end - start);
  await data.fill(bytes, start);
  return bytes;
}

/** Refuses the integers that a feature of `dtype` would change. */
function checkIntegers({ values, rowSplits }: Ragged<Tensor>, dtype: StoredDType, first: number) {
  const refuseAny = (isChanged: (value: bigint) => boolean, what: string): void => {
    const at = (values.data as NumericArray).findIndex((value) => isChanged(BigInt(value)));
    if (at >= 0) throw cannotHold(first + rowSplits.findLastIndex((start) => start <= at), what);
  };
  if (values.dtype === "uint64") {
    refuseAny((value) => value >= 2n ** 63n, "an integer of 2^63 or more");
  }
  if (dtype === "float32" && values.dtype.includes("int")) {
    const what = "this integer as a float32, which the column is in another file";
    refuseAny((value) => BigInt(Math.fround(Number(value))) !== value, what);
  }
}

class ParquetFile {
  readonly columns: ParquetColumn[];

  private constructor(
    readonly data: Data,
    readonly metadata: FileMetaData,
  ) {
    this.columns = parquetColumnsOf(metadata);
  }

  static async open(input: SourceFile): Promise<ParquetFile> {
    try {
      const data = await input.open();
      const slice = async (start: number, end = data.size): Promise<ArrayBuffer> =>
        (await readPart(data, start, end)).buffer;
      return new ParquetFile(data, await parquetMetadataAsync({ byteLength: data.size, slice }));
    } catch (error) {
      throw inFile(input.name, asDamage(error));
    }
  }

  async *batches(features: ParquetFeatures, constants: Constants): AsyncGenerator<Uint8Array[]> {
    const rows = { first: 0, count: 0 };
    for (const group of this.metadata.row_groups) {
      rows.first += rows.count;
      rows.count = Number(group.num_rows);
      const read: [string, Ragged<Tensor>][] = [];
      for (const column of this.columns) {
        const dtype = features.dtypeOf(column.name);
        if (!dtype || !column.dtype) continue;
        try {
          read.push([column.name, await this.#read(column, group, rows, dtype)]);
        } catch (error) {
          throw within(`column ${quote(column.name)}`, asDamage(error));
        }
      }
      const fitting = (rows.count * BATCH_BYTES) / Math.max(1, Number(group.total_byte_size));
      const step = Math.ceil(Math.min(BATCH_ROWS, fitting, MAX_CELLS / read.length));
      for (let start = 0; start < rows.count; start += step) {
        const size = Math.min(step, rows.count - start);
        const parts = read.map(
          ([name, all]) => [name, someRows(all, start, start + size)] as const,
        );
        const repeated = constants.map(([name, value]) => [name, new Array(size).fill(value)]);
        // A column that the file holds too comes last, and so wins.
        const columns = Object.fromEntries([...repeated, ...parts]) as Record<string, ColumnValue>;
        yield encodeExamples({ size, columns });
      }
    }
  }

  async #read(column: ParquetColumn, group: RowGroup, rows: RowRange, dtype: StoredDType) {
    const { meta_data: chunk, file_path: elsewhere } = group.columns[column.index] ?? {};
    if (!chunk || elsewhere || chunk.type !== column.element.type) {
      throw new Error("a row group lacks the column");
    }
    const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
    const bytes = await readPart(this.data, start, start + Number(chunk.total_compressed_size));
    const read = rowsOfPages(column, [...pagesOf(bytes, column, chunk)], rows);
    checkIntegers(read, dtype, rows.first);
    if (dtype !== "float32") return read;
    return { ...read, values: exactly(read.values, checkDType(dtype)) };
  }
}

/** An Example for each row. A null is a missing feature. It holds one row group at a time. */
export async function* recordsOfParquet(
  inputs: readonly SourceFile[],
  choice: ColumnChoice | undefined,
  warn: Warn,
): AsyncGenerator<Uint8Array[]> {
  const features = new ParquetFeatures(choice);
  const partitions = new Partitions(inputs.map(({ path }) => path));
  const constants: Constants[] = [];
  for (const input of inputs) {
    features.add(input.name, (await ParquetFile.open(input)).columns);
    constants.push(partitions.valuesIn(input.path).filter(([name]) => choice?.takes(name) ?? true));
  }
  features.check();
  for (const [index, input] of inputs.entries()) {
    const file = await ParquetFile.open(input);
    try {
      yield* file.batches(features, constants[index] as Constants);
    } catch (error) {
      throw inFile(input.name, error);
    }
  }
  features.report(warn);
}
