// Records as lines of JSON. docs/datasets.md describes the form.
import { checkRecordSize } from "../records/frame.js";
import type { RecordBytes } from "../records/rows.js";
import { checkBytes } from "../base/check.js";
import type { Bytes } from "../base/types.js";
import { lines } from "./lines-module.js";

/** A line for each record, with line breaks between them. */
export const toJsonLines = (rows: RecordBytes): string =>
  lines.call((wasm) => wasm.printRecords(rows));

/**
 * Writes an Example, a SequenceExample or any other record as one line of JSON, from which
 * {@link readJsonLines} gets the record back.
 *
 * @example
 * ```js
 * toJsonLine(encodeExample({ label: 3n })); // {"label":{"int64":[3]}}
 * ```
 */
export function toJsonLine(bytes: Bytes): string {
  const record = checkBytes(bytes);
  checkRecordSize(record);
  return toJsonLines({ bytes: record, ranges: Uint32Array.of(0, record.length) });
}
