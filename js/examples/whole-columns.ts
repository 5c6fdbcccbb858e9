// Every feature of every record as columns, with no schema known beforehand.
import { checkDType } from "../base/check.js";
import { callOnRows, joinRows, type Rows } from "../records/rows.js";
import { examples } from "./module.js";
import { changedDType } from "./survey.js";
import type { FeatureTensor } from "./types.js";
import type { HostValues } from "./values.js";

export type StoredDType = FeatureTensor["dtype"];

/** One feature of some records. It has a row only for each record that has the feature. */
export interface WholeColumn {
  name: string;
  dtype: StoredDType;
  /** The record that each row comes from. */
  records: Int32Array;
  rowSplits: Int32Array;
  /** The numbers, or the bytes of the strings. */
  data: Float32Array | BigInt64Array | Uint8Array;
  /** Where each string starts, and the last ends. */
  offsets: Int32Array | undefined;
}

/** A batch that has a cell for every feature of every record is kept to this many cells. */
export const MAX_CELLS = 1 << 22;
/** A column has a fixed cost, so records are gathered until each feature has about this many bytes. */
const BYTES_FOR_A_FEATURE = 1024;
const MAX_GATHERED_BYTES = 16 << 20;

export const hostValuesOf = ({ dtype, data, offsets, rowSplits }: WholeColumn): HostValues => ({
  dtype: checkDType(dtype).number,
  data,
  offsets,
  rows: { size: rowSplits.length - 1, stride: 0, splits: rowSplits },
});

export const wholeColumnsOf = (rows: Rows): WholeColumn[] =>
  callOnRows(examples, rows, (wasm) => wasm.gather(rows));

/** Joins pieces of a data set for as long as they are small beside its number of features. */
export async function* widePieces(
  pieces: AsyncIterable<Rows>,
  featureCount: () => number,
): AsyncGenerator<Rows> {
  const held: Rows[] = [];
  let size = 0;
  for await (const rows of pieces) {
    size += rows.bytes.length;
    if (size < Math.min(featureCount() * BYTES_FOR_A_FEATURE, MAX_GATHERED_BYTES)) {
      // The bytes of a piece last only until the next piece is read.
      held.push({ ...rows, bytes: rows.bytes.slice() });
      continue;
    }
    yield joinRows([...held.splice(0), rows]);
    size = 0;
  }
  if (held.length > 0) yield joinRows(held);
}

/** Calls `visit` with each piece of each feature, and gives the number of records. */
export async function eachWholeColumn(
  records: AsyncIterable<Rows>,
  visit: (column: WholeColumn) => void,
): Promise<number> {
  const dtypes = new Map<string, StoredDType>();
  let count = 0;
  for await (const rows of widePieces(records, () => dtypes.size)) {
    for (const column of wholeColumnsOf(rows)) {
      const { name, dtype } = column;
      const known = dtypes.get(name) ?? dtype;
      if (known !== dtype)
        throw changedDType(column, known, rows.placeOf(column.records[0] as number));
      dtypes.set(name, dtype);
      visit(column);
    }
    count += rows.ranges.length / 2;
  }
  return count;
}

/** How many records have a feature, and how long its lists are in those. */
export class Lengths {
  present = 0;
  shortest = Infinity;
  longest = 0;

  add({ rowSplits }: WholeColumn): void {
    let { shortest, longest } = this;
    for (let row = 0; row + 1 < rowSplits.length; row++) {
      const length = (rowSplits[row + 1] as number) - (rowSplits[row] as number);
      if (length < shortest) shortest = length;
      if (length > longest) longest = length;
    }
    [this.shortest, this.longest] = [shortest, longest];
    this.present += rowSplits.length - 1;
  }
}
