// From records to batches of columns.
import { COLUMN_ARRAYS, COLUMN_ARRAYS_LENGTH } from "../generated/formats/example/column.js";
import { callOnRows, type Rows } from "../records/rows.js";
import { checkBytes, checkObject, isBytes } from "../base/check.js";
import { unexpected } from "../base/errors.js";
import type { Host } from "../wasm/host.js";
import type { Bytes } from "../base/types.js";
import { checkOptions, type OptionNames, refuseUnknown } from "../base/options.js";
import { type ColumnArrays, ColumnParser, type ColumnSettings } from "./column-parser.js";
import { checkFeatures, inFeature, put } from "./features.js";
import { examples } from "./module.js";
import type { Batch, DecodeImage, Features, ParseExamplesOptions, SequenceBatch } from "./types.js";
import { pack } from "./values.js";

export interface ParserSettings extends ColumnSettings {
  /** A record may hold nothing but the features. */
  isClosed?: boolean;
}

function arraysOf(numbers: Int32Array, host: Host): ColumnArrays {
  const arrayAt = <Array>(place: number): Array => host.value(numbers[place] as number) as Array;
  return {
    data: arrayAt(COLUMN_ARRAYS.data),
    offsets: arrayAt(COLUMN_ARRAYS.offsets),
    rowSplits: arrayAt(COLUMN_ARRAYS.rowSplits),
    missing: arrayAt(COLUMN_ARRAYS.missing),
    stepSplits: arrayAt(COLUMN_ARRAYS.stepSplits),
    steps: numbers[COLUMN_ARRAYS.steps] as number,
  };
}

const parsersOf = (features: unknown, isList: boolean, settings: ColumnSettings): ColumnParser[] =>
  checkFeatures(features).map((spec) =>
    inFeature(spec.name, () => new ColumnParser(spec, isList, settings)),
  );

/** Features that are checked once, to parse any number of batches with. */
export class Parser {
  readonly #features: ColumnParser[];
  readonly #lists: ColumnParser[];
  readonly isClosed: boolean;

  constructor(features: unknown, settings: ParserSettings = {}, featureLists: unknown = {}) {
    this.#features = parsersOf(features, false, settings);
    this.#lists = parsersOf(featureLists, true, settings);
    this.isClosed = settings.isClosed ?? false;
  }

  /** Whether a column's shape depends on all the records of its batch. */
  get pads(): boolean {
    return this.#features.some(({ spec }) => spec.form === "padded");
  }

  /** Whether a batch may have views of its records. */
  get views(): boolean {
    return this.#features.some(({ spec, sent }) => sent.isViewed && spec.encoding === "list");
  }

  parse(rows: Rows): Batch {
    const columns = this.#columnsOf(this.#call(rows, false), rows);
    return { size: rows.ranges.length / 2, columns };
  }

  parseSequences(rows: Rows): SequenceBatch {
    const arrays = this.#call(rows, true);
    const batch: SequenceBatch = {
      size: rows.ranges.length / 2,
      context: this.#columnsOf(arrays, rows),
      featureLists: {},
      lengths: {},
    };
    this.#lists.forEach((list, index) => {
      const { column, lengths } = list.list(
        arrays[this.#features.length + index] as ColumnArrays,
        rows,
      );
      put(batch.featureLists, list.spec.name, column);
      put(batch.lengths, list.spec.name, lengths);
    });
    return batch;
  }

  #columnsOf(arrays: ColumnArrays[], rows: Rows): Batch["columns"] {
    const columns: Batch["columns"] = {};
    this.#features.forEach((feature, index) => {
      put(columns, feature.spec.name, feature.column(arrays[index] as ColumnArrays, rows));
    });
    return columns;
  }

  #call(rows: Rows, isSequence: boolean): ColumnArrays[] {
    const features = this.#features.map(({ sent }) => sent);
    const lists = this.#lists.map(({ sent }) => sent);
    return callOnRows(examples, rows, (wasm, host) => {
      const numbers = host.value(
        wasm.parse(rows, features, lists, isSequence, this.isClosed),
      ) as Int32Array;
      return Array.from({ length: numbers.length / COLUMN_ARRAYS_LENGTH }, (_, index) =>
        arraysOf(numbers.subarray(index * COLUMN_ARRAYS_LENGTH), host),
      );
    });
  }
}

export function checkDecodeImage(decodeImage: unknown): DecodeImage | undefined {
  if (decodeImage === undefined || typeof decodeImage === "function") {
    return decodeImage as DecodeImage | undefined;
  }
  return unexpected("decodeImage as a function", decodeImage);
}

const PARSE_OPTIONS: OptionNames<ParseExamplesOptions> = { decodeImage: true };

const settingsOf = (options: unknown): ParserSettings => ({
  decodeImage: checkDecodeImage(checkOptions(options, PARSE_OPTIONS).decodeImage),
});

function rowsOf(records: Iterable<Bytes>): Rows {
  if (typeof records !== "object" || isBytes(records) || !(Symbol.iterator in Object(records))) {
    unexpected("a list of records", records);
  }
  const { data, offsets } = pack(Array.from(records, (record) => checkBytes(record, "a record")));
  const ranges = new Uint32Array(2 * (offsets.length - 1));
  for (let row = 0; row < offsets.length - 1; row++) {
    ranges[2 * row] = offsets[row] as number;
    ranges[2 * row + 1] = (offsets[row + 1] as number) - (offsets[row] as number);
  }
  return { bytes: data, ranges, placeOf: (record) => ({ file: "", record }) };
}

/**
 * Parses serialized Examples into one batch of columns, as `tf.io.parse_example` does.
 *
 * @example
 * ```js
 * const { columns } = parseExamples(records, { box: { dtype: "float32", shape: [4] } });
 * columns.box.shape; // [records.length, 4]
 * ```
 */
export function parseExamples<const F extends Features>(
  records: Iterable<Bytes>,
  features: F,
  options?: ParseExamplesOptions,
): Batch<F> {
  return new Parser(features, settingsOf(options)).parse(rowsOf(records)) as Batch<F>;
}

/** Parses serialized SequenceExamples into one batch, as `tf.io.parse_sequence_example` does. */
export function parseSequenceExamples<
  const C extends Features = Features,
  const L extends Features = Features,
>(
  records: Iterable<Bytes>,
  features: { context?: C; featureLists?: L },
  options?: ParseExamplesOptions,
): SequenceBatch<C, L> {
  const given = checkObject(features, "{ context, featureLists }");
  refuseUnknown(given, { context: true, featureLists: true }, "key");
  const { context = {}, featureLists } = given;
  const parser = new Parser(context, settingsOf(options), featureLists);
  return parser.parseSequences(rowsOf(records)) as SequenceBatch<C, L>;
}

/**
 * Lists the buffers of a batch, so that `postMessage` can move the batch without copying it.
 *
 * @example
 * ```js
 * port.postMessage(batch, transferables(batch));
 * ```
 */
export function transferables(batch: Pick<Batch, "columns"> | SequenceBatch): ArrayBuffer[] {
  const buffers = new Set<ArrayBufferLike>();
  const add = (part: unknown): void => {
    if (ArrayBuffer.isView(part)) buffers.add(part.buffer);
    else if (typeof part === "object" && part !== null) Object.values(part).forEach(add);
  };
  const given = checkObject(batch, "a batch");
  add("featureLists" in given ? given : checkObject(given.columns, "a batch's columns"));
  return [...buffers] as ArrayBuffer[];
}
