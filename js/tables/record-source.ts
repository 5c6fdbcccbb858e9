// The records that a source can be turned into: from JSON lines, from Parquet or, to join, shard or
// compress them, from TFRecord files.
import { sampleOf } from "../examples/infer.js";
import { type ReadJsonLinesOptions, recordsOfLines } from "../examples/lines.js";
import { viewsOf } from "../examples/values.js";
import { inFile } from "../io/faults.js";
import { inputOf } from "../io/inputs.js";
import { Inventory, type Item, type Stray } from "../io/inventory.js";
import { isCompanion } from "../io/names.js";
import { hasMagic } from "../io/magic.js";
import { Session } from "../io/session.js";
import type { FileSource } from "../io/sources.js";
import { TensorProtoError } from "../base/errors.js";
import type { OnWarning } from "../base/warnings.js";
import type { ColumnChoice } from "./column-choice.js";

export type RecordSource = "tfrecord" | "parquet" | "jsonl" | "csv";

const PARQUET_MAGIC = "PAR1";
const quiet = { onWarning: () => undefined };

async function holdsRecords(source: FileSource): Promise<boolean> {
  try {
    for await (const { ranges } of sampleOf(source, { sample: 1, ...quiet }))
      return ranges.length > 0;
  } catch (error) {
    if (!(error instanceof TensorProtoError)) throw error;
    return error.code === "CHECKSUM_MISMATCH" || error.code === "UNSUPPORTED";
  }
  return false;
}

async function isParquet(item: Item): Promise<boolean> {
  const stream = await inputOf(item).stream();
  try {
    const head = new Uint8Array(PARQUET_MAGIC.length);
    await stream.fill(head);
    return hasMagic(head, PARQUET_MAGIC);
  } finally {
    await stream.close();
  }
}

/**
 * What a source that is no pipe holds. Where the content does not tell, the names of its files do,
 * so that a fault is told in the terms of the format that was meant.
 */
export async function recordSourceOf(source: FileSource): Promise<RecordSource> {
  if (await holdsRecords(source)) return "tfrecord";
  const session = new Session(quiet);
  try {
    const files = (await Inventory.at(session, source))
      .files()
      .filter(({ path }) => !isCompanion(path));
    for (const item of files) if (await isParquet(item)) return "parquet";
    const areNamed = (pattern: RegExp): boolean =>
      files.length > 0 && files.every(({ path }) => pattern.test(path));
    if (areNamed(/\.[ct]sv(?:\.gz)?$/i)) return "csv";
    if (areNamed(/\.parquet$/i)) return "parquet";
    return areNamed(/\.(?:tfrecords?|array_record)(?:-[^/]*|\.gz)?$/i) ? "tfrecord" : "jsonl";
  } finally {
    await session.close();
  }
}

async function* recordsOfTables(
  source: FileSource,
  choice: ColumnChoice | undefined,
  onWarning: OnWarning,
): AsyncGenerator<Uint8Array[]> {
  const session = new Session({ onWarning });
  try {
    const inventory = await Inventory.at(session, source);
    const error = new TensorProtoError(
      "WRONG_FORMAT",
      "expected a Parquet file, found other bytes",
    );
    const tables: Item[] = [];
    const strays: Stray[] = [];
    for (const item of inventory.files()) {
      if (await isParquet(item)) tables.push(item);
      else strays.push({ item, error });
    }
    const [bad] = inventory.sortOut(strays, tables, ({ path }) => /\.parquet$/i.test(path)).bad;
    if (bad) throw inFile(inputOf(bad.item).name, error);
    inventory.warnOfGaps(tables);
    const { recordsOfParquet } = await import("./from-parquet.js");
    yield* recordsOfParquet(tables.map(inputOf), choice, session.warn);
  } finally {
    await session.close();
  }
}

/** Each item is valid until the next is asked for. */
export async function* recordsOf(
  source: FileSource,
  kind: Exclude<RecordSource, "csv">,
  options: Pick<ReadJsonLinesOptions, "features"> & {
    split?: string;
    choice?: ColumnChoice;
    onWarning: OnWarning;
  },
): AsyncGenerator<Uint8Array[]> {
  const { features, split, choice, onWarning } = options;
  if (kind === "jsonl") yield* recordsOfLines(source, { features, onWarning });
  else if (kind === "parquet") yield* recordsOfTables(source, choice, onWarning);
  else {
    for await (const rows of sampleOf(source, { split, sample: Infinity, onWarning }))
      yield viewsOf(rows.bytes, rows.ranges);
  }
}
