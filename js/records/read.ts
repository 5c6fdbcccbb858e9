import type { FileSource } from "../io/sources.js";
import { DataSet, type ReadRecordsOptions } from "./data-set.js";

const RECORDS_AT_A_TIME = 1024;

async function* recordsOf(
  set: DataSet,
  source: FileSource,
): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  try {
    await set.open(source);
    for await (const { rows } of set.parts(RECORDS_AT_A_TIME, 0)) {
      if (!rows) continue;
      const { bytes, ranges } = rows;
      for (let at = 0; at < ranges.length; at += 2) {
        const offset = ranges[at] as number;
        set.session.check();
        yield bytes.slice(offset, offset + (ranges[at + 1] as number));
      }
    }
  } finally {
    await set.session.close();
  }
}

/**
 * Reads the records of one TFRecord file or many, plain or compressed, with every checksum verified.
 * Each record is a copy that you may keep. Each `for await` over the result reads the source again.
 *
 * @example
 * ```js
 * for await (const record of readRecords("train-*.tfrecord.gz")) console.log(record.length);
 * ```
 */
export function readRecords(
  source: FileSource,
  options?: ReadRecordsOptions,
): AsyncIterable<Uint8Array<ArrayBuffer>> {
  return DataSet.passes(options, (set) => recordsOf(set, source));
}
