import type { FileSource } from "../io/sources.js";
import { DataSet, type ReadRecordsOptions, RECORD_OPTIONS } from "../records/data-set.js";
import type { Rows } from "../records/rows.js";
import { checkInteger, checkOptions } from "../runtime/check.js";
import { TensorProtoError } from "../runtime/errors.js";
import { warnerOf } from "../runtime/warnings.js";
import { inferFrom } from "./infer.js";
import { joinBatches } from "./join.js";
import { Parser } from "./parse.js";
import type { Batch, Features } from "./types.js";

export interface ReadExamplesOptions<F extends Features = Features> extends ReadRecordsOptions {
  /** The features to read; others are passed over. By default, all that `inferFeatures` finds. */
  features?: F;
  /** The records in each batch but the last. 1,024 by default. */
  batchSize?: number;
}

/**
 * A larger batch is parsed as its records arrive, so that they need not be kept, and its strings
 * lie in buffers that are small enough for the allocator to use again.
 */
const PART_BYTES = 8 << 20;
const MISFITS: readonly string[] = ["DATA_LOSS", "DTYPE_MISMATCH", "NOT_FOUND", "SIZE_MISMATCH"];

function parseAsInferred(parser: Parser, rows: Rows): Batch {
  try {
    return parser.parse(rows);
  } catch (error) {
    if (!(error instanceof TensorProtoError) || !MISFITS.includes(error.code)) throw error;
    throw new TensorProtoError(
      error.code,
      `${error.message}. The features were inferred from the first records: state them, or pass what inferFeatures gives with a larger sample`,
    );
  }
}

async function* batchesOf(
  set: DataSet,
  source: FileSource,
  stated: Parser | undefined,
  size: number,
): AsyncGenerator<Batch> {
  try {
    await set.open(source);
    const parser = stated ?? new Parser(await inferFrom(set.sample(true)), true);
    const parts: Batch[] = [];
    for await (const { rows, endsBatch } of set.parts(size, parser.pads ? Infinity : PART_BYTES)) {
      if (rows) parts.push(stated ? parser.parse(rows) : parseAsInferred(parser, rows));
      if (endsBatch) yield joinBatches(parts.splice(0));
    }
  } finally {
    await set.session.close();
  }
}

/**
 * Reads TFRecord files of Examples as batches of columns. Each loop over the result reads the
 * source anew.
 */
export function readExamples<const F extends Features = Features>(
  source: FileSource,
  options?: ReadExamplesOptions<F>,
): AsyncIterable<Batch<F>> {
  const { features, batchSize = 1024 } = checkOptions(options);
  const size = checkInteger(batchSize, "batchSize", 1);
  const parser = features === undefined ? undefined : new Parser(features);
  const known = { ...RECORD_OPTIONS, features: true, batchSize: true };
  const read = (set: DataSet): AsyncGenerator<Batch> => batchesOf(set, source, parser, size);
  const batches = DataSet.passes(options, read, warnerOf(options, known));
  return batches as AsyncIterable<Batch<F>>;
}
