// Gathers the pages of one column in one row group as the rows of a feature.
import { TensorProtoError } from "../base/errors.js";
import type { NumericArray, Tensor } from "../base/types.js";
import { tensor } from "../core/tensor.js";
import type { Ragged } from "../examples/types.js";
import { pack } from "../examples/values.js";
import { annotationOf, type ParquetColumn } from "./parquet-columns.js";
import type { Page } from "./parquet-pages.js";

const JULIAN_DAY_OF_1970 = 2_440_588n;
const NANOSECONDS_A_DAY = 86_400_000_000_000n;

/** The library gives an INT96 as one number: the Julian day, above 64 bits of nanoseconds. */
const nanosecondsOf = (stored: bigint): bigint =>
  ((stored >> 64n) - JULIAN_DAY_OF_1970) * NANOSECONDS_A_DAY + BigInt.asUintN(64, stored);

function isUnsigned({ element }: ParquetColumn): boolean {
  const { logical_type: logical, converted_type: converted = "" } = element;
  return logical?.type === "INTEGER" ? !logical.isSigned : converted.startsWith("UINT");
}

function joined(Type: new (size: number) => NumericArray, pages: Page[]): Tensor {
  const data = new Type(pages.reduce((count, { values }) => count + values.length, 0));
  let at = 0;
  for (const { values } of pages) {
    (data as Float64Array).set(values as ArrayLike<number>, at);
    at += values.length;
  }
  return tensor(data);
}

const listed = <Value>(pages: Page[]): Value[] => pages.flatMap(({ values }) => values as Value[]);

/** The values of a column, in the dtype in which they are stored. */
function valuesOf(column: ParquetColumn, pages: Page[]): Tensor {
  switch (column.element.type) {
    case "BOOLEAN":
      return joined(Uint8Array, pages);
    case "INT32":
      return joined(isUnsigned(column) ? Uint32Array : Int32Array, pages);
    case "INT64":
      return joined(isUnsigned(column) ? BigUint64Array : BigInt64Array, pages);
    case "INT96":
      return tensor(listed<bigint>(pages).map(nanosecondsOf), { dtype: "int64" });
    case "FLOAT":
      return joined(Float32Array, pages);
    case "DOUBLE":
      return joined(Float64Array, pages);
    default: {
      const strings = listed<Uint8Array>(pages);
      const shape = [strings.length];
      if (annotationOf(column.element) !== "FLOAT16") {
        return { dtype: "string", shape, data: strings };
      }
      const { buffer } = new Uint8Array(pack(strings).data);
      return { dtype: "float16", shape, data: new Uint16Array(buffer) };
    }
  }
}

/** The definition levels that a place has if it holds a value, an item of a list, or a list. */
function levelsOf({ schemaPath }: ParquetColumn): { value: number; item: number; list: number } {
  const steps = schemaPath.slice(1).filter(({ element }) => element.repetition_type !== "REQUIRED");
  const list = steps.findIndex(({ element }) => element.repetition_type === "REPEATED");
  const value = steps.length;
  return list < 0 ? { value, item: value, list: value } : { value, item: list + 1, list };
}

/** Which rows of the file a row group has. */
export interface RowRange {
  first: number;
  count: number;
}

export function cannotHold(row: number, what: string): TensorProtoError {
  return new TensorProtoError("INVALID_VALUE", `row ${row}: an Example cannot hold ${what}`);
}

/** A null is a missing feature. */
export function rowsOfPages(column: ParquetColumn, pages: Page[], rows: RowRange): Ragged<Tensor> {
  const levels = levelsOf(column);
  if (pages.reduce((places, { size }) => places + size, 0) < rows.count) {
    throw new Error("a column has fewer rows than its group");
  }
  const rowSplits = new Int32Array(rows.count + 1);
  const missing = new Uint8Array(rows.count);
  let [row, count] = [-1, 0];
  for (const { size, definitionLevels, repetitionLevels } of pages) {
    const [hasNulls, isList] = [definitionLevels.length > 0, repetitionLevels.length > 0];
    for (let place = 0; place < size; place++) {
      if (!isList || repetitionLevels[place] === 0) row++;
      const level = hasNulls ? (definitionLevels[place] as number) : levels.value;
      if (level === levels.value) count++;
      else if (level >= levels.item) throw cannotHold(rows.first + row, "a null inside a list");
      else if (level < levels.list) missing[row] = 1;
      rowSplits[row + 1] = count;
    }
  }
  const values = valuesOf(column, pages);
  if (row + 1 !== rows.count || rowSplits[0] !== 0 || values.data.length !== count) {
    throw new Error("a column does not have the rows of its group");
  }
  return { values, rowSplits, missing };
}

/** The rows from `start` up to `end`, as views. */
export function someRows(rows: Ragged<Tensor>, start: number, end: number): Ragged<Tensor> {
  const { values, rowSplits, missing } = rows;
  const [first, last] = [rowSplits[start] as number, rowSplits[end] as number];
  const { dtype, data } = values;
  const part = Array.isArray(data) ? data.slice(first, last) : data.subarray(first, last);
  return {
    values: { dtype, shape: [last - first], data: part } as Tensor,
    rowSplits: rowSplits.subarray(start, end + 1).map((split) => split - first),
    missing: missing?.subarray(start, end),
  };
}
