import { joinBytes } from "../io/data.js";
import { inFile } from "../io/faults.js";
import { TensorProtoError, within } from "../base/errors.js";
import type { Host } from "../wasm/host.js";
import type { Module } from "../wasm/module.js";

export interface RecordPlace {
  /** It is empty for a source without a name. */
  file: string;
  record: number;
}

/** Records that lie in one array. */
export interface Rows {
  bytes: Uint8Array;
  /** The offset and size of each. */
  ranges: Uint32Array;
  placeOf(row: number): RecordPlace;
}

/** What the C++ reads of some records. */
export type RecordBytes = Pick<Rows, "bytes" | "ranges">;

/** Up to `count` of some records, from `first` on. */
export function partOf(rows: Rows, first: number, count: number): Rows {
  const ranges = rows.ranges.subarray(2 * first, 2 * (first + count));
  return { bytes: rows.bytes, ranges, placeOf: (row) => rows.placeOf(first + row) };
}

/** The records of several pieces in one array. */
export function joinRows(pieces: readonly Rows[]): Rows {
  if (pieces.length === 1) return pieces[0] as Rows;
  const ranges = new Uint32Array(pieces.reduce((size, piece) => size + piece.ranges.length, 0));
  const firstRows: number[] = [];
  let [at, start] = [0, 0];
  for (const piece of pieces) {
    firstRows.push(at / 2);
    ranges.set(piece.ranges, at);
    for (const end = at + piece.ranges.length; at < end; at += 2)
      ranges[at] = (ranges[at] as number) + start;
    start += piece.bytes.length;
  }
  const placeOf = (row: number): RecordPlace => {
    const index = firstRows.findLastIndex((first) => first <= row);
    return (pieces[index] as Rows).placeOf(row - (firstRows[index] as number));
  };
  return { bytes: joinBytes(pieces.map(({ bytes }) => bytes)), ranges, placeOf };
}

/** Says in which record a failure happened. `base` moves its offset, which is otherwise dropped. */
export const inRecord = (
  { file, record }: RecordPlace,
  error: unknown,
  base: number | null = null,
) => inFile(file, within(`record ${record}`, error, base));

/** Calls a function that reads `rows`, and says in its failure which of them is at fault. */
export function callOnRows<Bindings extends { failedRow(): number }, Result>(
  module: Module<Bindings>,
  rows: Rows,
  use: (wasm: Bindings, host: Host) => Result,
): Result {
  let failedRow = Infinity;
  try {
    return module.call((wasm, host) => {
      const result = use(wasm, host);
      failedRow = wasm.failedRow();
      return result;
    });
  } catch (error) {
    const isOfRow = error instanceof TensorProtoError && 2 * failedRow < rows.ranges.length;
    throw isOfRow ? inRecord(rows.placeOf(failedRow), error) : error;
  }
}
