// Reads data sets as batches of columns.
import type { FileSource } from "../io/sources.js";
import { DataSet, type ReadRecordsOptions, RECORD_OPTIONS } from "../records/data-set.js";
import { checkInteger } from "../base/check.js";
import { TensorProtoError, unexpected } from "../base/errors.js";
import { warnerOf } from "../base/warnings.js";
import type { OptionNames } from "../base/options.js";
import { joinBatches } from "./join.js";
import { checkDecodeImage, Parser, type ParserSettings } from "./parse.js";
import { firstRecords, inferFrom } from "./survey.js";
import { asBytes, readStoredFeatures } from "./tfds.js";
import type { Batch, Features, ParseExamplesOptions, SequenceBatch } from "./types.js";

/** The options that {@link readExamples} and {@link readSequenceExamples} share. */
export interface BatchOptions extends ReadRecordsOptions, ParseExamplesOptions {
  /** The number of records in each batch but the last. 1,024 by default. */
  batchSize?: number;
  /** With `true`, a last batch that is smaller than `batchSize` is left out. */
  dropRemainder?: boolean;
  /** With `false`, strings may be views that are valid only until the next batch is asked for. */
  copy?: boolean;
}

/** The options of {@link readExamples}. */
export interface ReadExamplesOptions<F extends Features = Features> extends BatchOptions {
  /**
   * The features to read; others are passed over. By default, those that a TensorFlow Datasets
   * folder states if there is a `split`, and otherwise all that `inferFeatures` finds.
   */
  features?: F;
}

/**
 * The options of {@link readSequenceExamples}. If neither `context` nor `featureLists` is given,
 * both are those that {@link inferSequenceFeatures} finds.
 */
export interface ReadSequenceExamplesOptions<
  C extends Features = Features,
  L extends Features = Features,
> extends BatchOptions {
  /** The features that a record has once. */
  context?: C;
  /** The features that a record has for each step. Each is described by one step. */
  featureLists?: L;
}

const batchOptionNames = (): OptionNames<BatchOptions> => ({
  ...RECORD_OPTIONS,
  batchSize: true,
  dropRemainder: true,
  copy: true,
  decodeImage: true,
});

/**
 * A larger batch is parsed as its records arrive, so that they need not be kept, and its strings
 * lie in buffers that are small enough for the allocator to use again.
 */
const PART_BYTES = 8 << 20;
const MISFITS: readonly string[] = ["DATA_LOSS", "DTYPE_MISMATCH", "NOT_FOUND", "SIZE_MISMATCH"];

interface Settings extends ParserSettings {
  batchSize: number;
  dropRemainder: boolean;
  copy: boolean;
}

function checkSettings(options: BatchOptions = {}): Settings {
  const { batchSize = 1024, dropRemainder = false, copy = true, decodeImage } = options;
  if (typeof dropRemainder !== "boolean") unexpected("dropRemainder as a boolean", dropRemainder);
  if (typeof copy !== "boolean") unexpected("copy as a boolean", copy);
  return {
    batchSize: checkInteger(batchSize, "batchSize", 1),
    dropRemainder,
    copy,
    decodeImage: checkDecodeImage(decodeImage),
  };
}

/** Says where the features came from, if a record does not fit those that were inferred. */
function explained<Result>(parser: Parser, parse: () => Result): Result {
  try {
    return parse();
  } catch (error) {
    const isMisfit = error instanceof TensorProtoError && MISFITS.includes(error.code);
    if (!isMisfit || !parser.isClosed) throw error;
    throw new TensorProtoError(
      error.code,
      `${error.message}. The features were inferred from the first records: state them, or pass what inferFeatures gives with a larger sample`,
    );
  }
}

async function inferredParser(
  set: DataSet,
  settings: Settings,
  isSequence: boolean,
): Promise<Parser> {
  const { context, featureLists } = await inferFrom(firstRecords(set.sample(true)), isSequence);
  return new Parser(context, { ...settings, isClosed: true }, featureLists);
}

/** The features of a split may name pictures, which stay bytes if nothing can decode them. */
function splitParser(features: unknown, settings: Settings): Parser {
  return new Parser(settings.decodeImage ? features : asBytes(features), settings);
}

async function* batchesOf(
  set: DataSet,
  source: FileSource,
  parserOf: () => Promise<Parser> | Parser,
  { batchSize, dropRemainder, copy }: Settings,
): AsyncGenerator<Batch> {
  try {
    await set.open(source);
    const parser = await parserOf();
    const parts: Batch[] = [];
    const partBytes = parser.pads ? Infinity : PART_BYTES;
    for await (const { rows, endsBatch } of set.parts(
      batchSize,
      partBytes,
      !copy && parser.views,
    )) {
      if (rows) parts.push(explained(parser, () => parser.parse(rows)));
      if (!endsBatch) continue;
      const batch = joinBatches(parts.splice(0));
      if (!dropRemainder || batch.size === batchSize) yield batch;
    }
  } finally {
    await set.session.close();
  }
}

async function* sequenceBatchesOf(
  set: DataSet,
  source: FileSource,
  stated: Parser | undefined,
  settings: Settings,
): AsyncGenerator<SequenceBatch> {
  const { batchSize, dropRemainder } = settings;
  try {
    await set.open(source);
    const parser = stated ?? (await inferredParser(set, settings, true));
    // Padding needs all of a batch at once.
    for await (const { rows } of set.parts(batchSize, Infinity)) {
      if (!rows || (dropRemainder && rows.ranges.length < 2 * batchSize)) continue;
      yield explained(parser, () => parser.parseSequences(rows));
    }
  } finally {
    await set.session.close();
  }
}

/**
 * Reads TFRecord files of Examples as batches of columns, with every checksum verified. Each
 * `for await` over the result reads the source again.
 *
 * @example
 * ```js
 * const features = { label: { dtype: "int32" } };
 * for await (const { columns } of readExamples("train-*.tfrecord", { features })) use(columns.label);
 * ```
 */
export function readExamples<const F extends Features = Features>(
  source: FileSource,
  options?: ReadExamplesOptions<F>,
): AsyncIterable<Batch<F>> {
  const names: OptionNames<ReadExamplesOptions> = { ...batchOptionNames(), features: true };
  const warn = warnerOf(options, names);
  const settings = checkSettings(options);
  const { features, split } = options ?? {};
  const parserFor = (given: unknown): Parser =>
    split === undefined ? new Parser(given, settings) : splitParser(given, settings);
  const stated = features === undefined ? undefined : parserFor(features);
  const findParser = async (set: DataSet): Promise<Parser> => {
    const stored = split === undefined ? undefined : await readStoredFeatures(set.session, source);
    if (!stored) return inferredParser(set, settings, false);
    await stored.findLazySounds(
      async () => (await inferFrom(firstRecords(set.sample(true)), false)).context,
    );
    if (settings.decodeImage)
      stored.undecodable.forEach((message) => warn({ code: "LEFT_OUT", message }));
    return parserFor(stored.features);
  };
  const read = (set: DataSet): AsyncGenerator<Batch> =>
    batchesOf(set, source, () => stated ?? findParser(set), settings);
  return DataSet.passes(options, read, warn) as AsyncIterable<Batch<F>>;
}

/**
 * Reads TFRecord files of SequenceExamples as batches, which are those of
 * `tf.io.parse_sequence_example` with `allow_missing`. It works as {@link readExamples} does.
 */
export function readSequenceExamples<
  const C extends Features = Features,
  const L extends Features = Features,
>(
  source: FileSource,
  options?: ReadSequenceExamplesOptions<C, L>,
): AsyncIterable<SequenceBatch<C, L>> {
  const names: OptionNames<ReadSequenceExamplesOptions> = {
    ...batchOptionNames(),
    context: true,
    featureLists: true,
  };
  const warn = warnerOf(options, names);
  const settings = checkSettings(options);
  const { context, featureLists } = options ?? {};
  const isStated = context !== undefined || featureLists !== undefined;
  const stated = isStated ? new Parser(context ?? {}, settings, featureLists) : undefined;
  const read = (set: DataSet): AsyncGenerator<SequenceBatch> =>
    sequenceBatchesOf(set, source, stated, settings);
  return DataSet.passes(options, read, warn) as AsyncIterable<SequenceBatch<C, L>>;
}
