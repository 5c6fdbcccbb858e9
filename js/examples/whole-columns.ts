// Every feature of every record as ragged columns, with no schema known beforehand.
import type { SentValues } from "../generated/bindings/bridge/example-arguments.js";
import type { Rows } from "../records/rows.js";
import { checkDType } from "../base/check.js";
import { TensorProtoError } from "../base/errors.js";
import type { PackedStrings, Tensor } from "../base/types.js";
import { presencesOf } from "./encode.js";
import { Parser } from "./parse.js";
import { Survey } from "./survey.js";
import type { Features, FeatureTensor, Ragged } from "./types.js";

export type StoredDType = FeatureTensor["dtype"];
export type WholeColumn = Ragged<Tensor<"float32" | "int64"> | PackedStrings>;

/** Each column has a row split for each record, however few of them have its feature. */
export const MAX_CELLS = 1 << 22;

export const dtypeOf = ({ values }: WholeColumn): StoredDType =>
  "offsets" in values ? "string" : values.dtype;

export function sentValuesOf(column: WholeColumn): SentValues {
  const { values, rowSplits, missing } = column;
  return {
    dtype: checkDType(dtypeOf(column)).number,
    ...("offsets" in values
      ? { data: values.bytes, offsets: values.offsets }
      : { data: values.data }),
    rowSplits,
    stride: 0,
    presences: presencesOf(missing),
  };
}

export function wholeFeatures(dtypes: [name: string, { dtype: string }][]): Features {
  const entries = dtypes.map(([name, { dtype }]) => [
    name,
    { dtype, ragged: true, packed: dtype === "string" },
  ]);
  return Object.fromEntries(entries) as Features;
}

export function partOf(rows: Rows, first: number, count: number): Rows {
  const ranges = rows.ranges.subarray(2 * first, 2 * (first + count));
  return { bytes: rows.bytes, ranges, placeOf: (row) => rows.placeOf(first + row) };
}

/** Parses with the features that it has met, and surveys only the records that do not fit those. */
class GrowingParser {
  readonly #survey = new Survey(false);
  #parser = new Parser({}, { isClosed: true });
  #featureCount = 0;

  /** It takes as many of the records from `first` on as it can hold at once. */
  parse(rows: Rows, first: number): { size: number; columns: Record<string, unknown> } {
    const next = (): Rows => partOf(rows, first, Math.ceil(MAX_CELLS / (1 + this.#featureCount)));
    try {
      return this.#parser.parse(next());
    } catch (error) {
      const code = error instanceof TensorProtoError && error.code;
      if (code !== "DATA_LOSS" && code !== "DTYPE_MISMATCH") throw error;
    }
    this.#survey.add(next());
    const features = Object.entries(this.#survey.features.context);
    this.#parser = new Parser(wholeFeatures(features), { isClosed: true });
    this.#featureCount = features.length;
    return this.#parser.parse(next());
  }
}

/** Calls `visit` with each piece of each feature, from where it first occurs. Gives the records. */
export async function eachWholeColumn(
  records: AsyncIterable<Rows>,
  visit: (name: string, column: WholeColumn) => void,
): Promise<number> {
  const parser = new GrowingParser();
  let count = 0;
  for await (const rows of records) {
    for (let first = 0; 2 * first < rows.ranges.length;) {
      const { size, columns } = parser.parse(rows, first);
      for (const [name, column] of Object.entries(columns)) visit(name, column as WholeColumn);
      first += size;
      count += size;
    }
  }
  return count;
}

/** How many records have a feature, and how long its lists are in those. */
export class Lengths {
  present = 0;
  shortest = Infinity;
  longest = 0;

  add({ rowSplits, missing }: WholeColumn): void {
    let { present, shortest, longest } = this;
    for (let row = 0; row + 1 < rowSplits.length; row++) {
      if (missing !== undefined && missing[row] === 1) continue;
      const length = (rowSplits[row + 1] as number) - (rowSplits[row] as number);
      if (length < shortest) shortest = length;
      if (length > longest) longest = length;
      present++;
    }
    Object.assign(this, { present, shortest, longest });
  }
}
