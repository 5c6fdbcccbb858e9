import { quote, TensorProtoError, within } from "../runtime/errors.js";
import type { Host } from "../runtime/host.js";
import type { Module } from "../runtime/module.js";

/** Records that lie in one array. */
export interface Rows {
  bytes: Uint8Array;
  /** The offset and size of each. */
  ranges: Uint32Array;
  /** Names a record in a message. */
  placeOf(row: number): string;
}

/** Names a record of a file in a message. */
export const placeOf = (name: string, record: number): string =>
  `${name === "" ? "" : `${quote(name)}: `}record ${record}`;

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
    throw isOfRow ? within(rows.placeOf(failedRow), error, null) : error;
  }
}
