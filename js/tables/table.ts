// A data set of Examples as a table, for the command to write in another format. A first pass finds
// the columns, since a table's type must hold for all its rows.
import type { FileSource } from "../io/sources.js";
import type { Rows } from "../records/rows.js";
import { TensorProtoError } from "../base/errors.js";
import { type InferFeaturesOptions, sampleOf } from "../examples/infer.js";
import { Parser, type ParserSettings } from "../examples/parse.js";
import { areText } from "../examples/values.js";
import {
  dtypeOf,
  eachWholeColumn,
  Lengths,
  MAX_CELLS,
  partOf,
  type StoredDType,
  type WholeColumn,
  wholeFeatures,
} from "../examples/whole-columns.js";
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
  /** In the order of the table's columns. */
  columns: WholeColumn[];
}

async function surveyColumns(
  rows: AsyncIterable<Rows>,
): Promise<{ columns: TableColumn[]; records: number }> {
  const found = new Map<string, { dtype: StoredDType; lengths: Lengths; isText: boolean }>();
  const records = await eachWholeColumn(rows, (name, column) => {
    const { values } = column;
    const known = found.get(name) ?? {
      dtype: dtypeOf(column),
      lengths: new Lengths(),
      isText: true,
    };
    found.set(name, known);
    known.lengths.add(column);
    known.isText &&= "offsets" in values && areText(values.bytes, values.offsets);
  });
  const columns = [...found].map(([name, { dtype, lengths, isText }]) => {
    const isList = lengths.shortest !== 1 || lengths.longest !== 1;
    return { name, dtype, isList, isText };
  });
  return { columns: columns.sort((a, b) => (a.name < b.name ? -1 : 1)), records };
}

export class Table {
  readonly #parser: Parser;
  readonly #pieces: AsyncGenerator<Rows>;
  /** What is left of the piece that is being read. */
  #rest: Rows | undefined;

  private constructor(
    readonly columns: readonly TableColumn[],
    readonly records: number,
    pieces: AsyncGenerator<Rows>,
    settings: ParserSettings,
  ) {
    const features = wholeFeatures(columns.map((column) => [column.name, column]));
    this.#parser = new Parser(features, settings);
    this.#pieces = pieces;
  }

  /** `source` must be one that can be read twice. The caller closes the table. */
  static async open(
    source: FileSource,
    options: InferFeaturesOptions,
    choice?: ColumnChoice,
  ): Promise<Table> {
    const { columns: all, records } = await surveyColumns(sampleOf(source, options, Infinity));
    const columns = all.filter(({ name }) => choice?.takes(name) ?? true);
    choice?.checkFound();
    if (columns.length === 0) {
      throw new TensorProtoError("NOT_FOUND", "expected features to make columns of, found none");
    }
    const again = sampleOf(source, { ...options, onWarning: () => undefined }, Infinity);
    return new Table(columns, records, again, { isClosed: !choice });
  }

  /** The next `count` rows. */
  async *take(count: number): AsyncGenerator<TableBatch> {
    for (let left = count; left > 0;) {
      const rows = await this.#nextRows(Math.min(left, Math.ceil(MAX_CELLS / this.columns.length)));
      const { size, columns } = this.#parser.parse(rows);
      left -= size;
      yield { size, columns: this.columns.map(({ name }) => columns[name] as WholeColumn) };
    }
  }

  async #nextRows(most: number): Promise<Rows> {
    while (!this.#rest?.ranges.length) {
      const next = await this.#pieces.next();
      if (next.done)
        throw new TensorProtoError("IO_ERROR", "the data set changed while it was read");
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
