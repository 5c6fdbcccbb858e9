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
 * The records of one TFRecord file or many, plain or compressed, with their checksums verified.
 * Each is the caller's to keep. Each loop over the result reads the source anew.
 */
export function readRecords(
  source: FileSource,
  options?: ReadRecordsOptions,
): AsyncIterable<Uint8Array<ArrayBuffer>> {
  return DataSet.passes(options, (set) => recordsOf(set, source));
}
