import { inFile } from "../io/faults.js";
import { TensorProtoError, within } from "../base/errors.js";
import type { Host } from "../wasm/host.js";
import type { Module } from "../wasm/module.js";

export interface Place {
  /** It is empty for a source without a name. */
  file: string;
  record: number;
}

/** Records that lie in one array. */
export interface Rows {
  bytes: Uint8Array;
  /** The offset and size of each. */
  ranges: Uint32Array;
  placeOf(row: number): Place;
}

/** Says in which record a failure happened. `base` moves its offset, which is otherwise dropped. */
export const inRecord = ({ file, record }: Place, error: unknown, base: number | null = null) =>
  inFile(file, within(`record ${record}`, error, base));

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
