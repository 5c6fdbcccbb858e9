// A data set of Examples as a table, for the command to write in another format. A first pass finds
// the columns, since a table's type must hold for all its rows.
import { TensorProtoError } from "../base/errors.js";
import { type InferFeaturesOptions, sampleOf } from "../examples/infer.js";
import { areText } from "../examples/values.js";
import {
  eachWholeColumn,
  Lengths,
  type StoredDType,
  type WholeColumn,
  wholeColumnsOf,
  widePieces,
} from "../examples/whole-columns.js";
import type { FileSource } from "../io/sources.js";
import { partOf, type Rows } from "../records/rows.js";
import type { ColumnChoice } from "./column-choice.js";

export interface TableColumn {
  name: string;
  dtype: StoredDType;
  /** Otherwise each record that has the feature has one value. */
  isList: boolean;
  /** Whether it has strings, and all of them are UTF-8. */
  isText: boolean;
}

export interface TableBatch {
  size: number;
  /** By name. A column that none of these rows has is absent. */
  columns: Map<string, WholeColumn>;
}

async function surveyColumns(
  rows: AsyncIterable<Rows>,
): Promise<{ columns: TableColumn[]; records: number }> {
  const found = new Map<string, { dtype: StoredDType; lengths: Lengths; isText: boolean }>();
  const records = await eachWholeColumn(rows, (column) => {
    const { name, dtype, data, offsets } = column;
    const known = found.get(name) ?? { dtype, lengths: new Lengths(), isText: true };
    found.set(name, known);
    known.lengths.add(column);
    known.isText &&= offsets !== undefined && areText(data as Uint8Array, offsets);
  });
  const columns = [...found].map(([name, { dtype, lengths, isText }]) => {
    const isList = lengths.shortest !== 1 || lengths.longest !== 1;
    return { name, dtype, isList, isText };
  });
  return { columns: columns.sort((a, b) => (a.name < b.name ? -1 : 1)), records };
}

const changed = (): TensorProtoError =>
  new TensorProtoError("IO_ERROR", "the data set changed while it was read");

export class Table {
  /** The dtype of every feature, chosen or not. */
  readonly #dtypes: Map<string, StoredDType>;
  readonly #pieces: AsyncGenerator<Rows>;
  /** What is left of the piece that is being read. */
  #rest: Rows | undefined;

  private constructor(
    readonly columns: readonly TableColumn[],
    readonly records: number,
    features: readonly TableColumn[],
    pieces: AsyncGenerator<Rows>,
  ) {
    this.#dtypes = new Map(features.map(({ name, dtype }) => [name, dtype]));
    this.#pieces = widePieces(pieces, () => features.length);
  }

  /** `source` must be one that can be read twice. The caller closes the table. */
  static async open(
    source: FileSource,
    options: InferFeaturesOptions,
    choice?: ColumnChoice,
  ): Promise<Table> {
    const { columns: features, records } = await surveyColumns(sampleOf(source, options, Infinity));
    const columns = features.filter(({ name }) => choice?.takes(name) ?? true);
    choice?.checkFound();
    if (columns.length === 0) {
      throw new TensorProtoError("NOT_FOUND", "expected features to make columns of, found none");
    }
    const again = sampleOf(source, { ...options, onWarning: () => undefined }, Infinity);
    return new Table(columns, records, features, again);
  }

  /** The next `count` rows, in batches of at most `batchSize`. */
  async *take(count: number, batchSize = Infinity): AsyncGenerator<TableBatch> {
    const chosen = new Set(this.columns.map(({ name }) => name));
    for (let left = count; left > 0;) {
      const rows = await this.#nextRows(Math.min(left, batchSize));
      const columns: TableBatch["columns"] = new Map();
      for (const column of wholeColumnsOf(rows)) {
        if (this.#dtypes.get(column.name) !== column.dtype) throw changed();
        if (chosen.has(column.name)) columns.set(column.name, column);
      }
      const size = rows.ranges.length / 2;
      left -= size;
      yield { size, columns };
    }
  }

  async #nextRows(most: number): Promise<Rows> {
    while (!this.#rest?.ranges.length) {
      const next = await this.#pieces.next();
      if (next.done) throw changed();
      this.#rest = next.value;
    }
    const rows = this.#rest;
    this.#rest = partOf(rows, most, Infinity);
    return partOf(rows, 0, most);
  }

  async close(): Promise<void> {
    await this.#pieces.return(undefined);
  }
}
