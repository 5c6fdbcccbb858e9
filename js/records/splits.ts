// The splits of a TensorFlow Datasets folder, as its dataset_info.json states them.
import { someOf } from "../io/faults.js";
import { HttpTree } from "../io/http.js";
import type { Inventory, Item } from "../io/inventory.js";
import type { Session } from "../io/session.js";
import type { Place } from "../io/sources.js";
import { asFolder, pathInside, split, type Tree } from "../io/tree.js";
import { quote, TensorProtoError } from "../base/errors.js";

const INFO = "dataset_info.json";
const MAX_JSON_BYTES = 64 << 20;
const MAX_SHARDS = 100_000;
const USUAL_TEMPLATE = "{DATASET}-{SPLIT}.{FILEFORMAT}-{SHARD_X_OF_Y}";
const USUAL_NAME = /^([^-]+-.+)\.tfrecord-\d+-of-\d+$/s;

export interface Split {
  name: string;
  records: number;
  /** The names of its shards. */
  files: string[];
}

export interface SplitFolder {
  tree: Tree;
  folder: string;
  splits: Split[];
}

/** The fields of DatasetInfo that say where the records are. Its JSON has integers as strings. */
interface StoredInfo {
  name?: string;
  fileFormat?: string;
  splits?: {
    name?: string;
    shardLengths?: string[];
    numShards?: string;
    statistics?: { numExamples?: string };
    filepathTemplate?: string;
  }[];
}

/** Reads a small text file of the folder. */
export async function readNoteText({ tree, path }: Place): Promise<string> {
  const data = await tree.open(path);
  if (data.size > MAX_JSON_BYTES) {
    throw new TensorProtoError("LIMIT_EXCEEDED", `${quote(path)} is past the limit of 64 MiB`);
  }
  return new TextDecoder().decode(await data.read(0, data.size));
}

/** Reads a JSON file of the folder, and gives it to `use`. Any fault in it is MALFORMED. */
export async function readNote<Result>(
  note: Place,
  use: (json: unknown) => Result,
): Promise<Result> {
  const text = await readNoteText(note);
  try {
    return use(JSON.parse(text));
  } catch (cause) {
    if (cause instanceof TensorProtoError) throw cause;
    const message = `${quote(note.path)} is not as TensorFlow Datasets writes it: ${quote(String(cause))}`;
    throw new TensorProtoError("MALFORMED", message, { cause });
  }
}

function splitsOf({ name: dataSet = "", fileFormat, splits = [] }: StoredInfo): Split[] {
  return splits.map((stored) => {
    const { name = "", shardLengths = [], filepathTemplate = USUAL_TEMPLATE } = stored;
    const count = shardLengths.length || Math.min(MAX_SHARDS, Number(stored.numShards ?? 0));
    const padded = (number: number): string => String(number).padStart(5, "0");
    const files = Array.from({ length: count }, (_, shard) =>
      filepathTemplate
        .replaceAll("{DATASET}", () => dataSet)
        .replaceAll("{SPLIT}", () => name)
        .replaceAll("{FILEFORMAT}", () => fileFormat || "tfrecord")
        .replaceAll("{SHARD_X_OF_Y}", "{SHARD_INDEX}-of-{NUM_SHARDS}")
        .replaceAll("{SHARD_INDEX}", padded(shard))
        .replaceAll("{NUM_SHARDS}", padded(count)),
    );
    const summed = shardLengths.reduce((sum, length) => sum + Number(length), 0);
    return { name, records: summed || Number(stored.statistics?.numExamples ?? 0), files };
  });
}

function findInfo({ items, source }: Inventory): Place {
  const notes = items.filter(({ path, isRepeat }) => split(path)[1] === INFO && !isRepeat);
  const [first, second] = notes;
  if (second) {
    const folders = someOf(notes.map(({ file }) => split(file)[0]));
    const message = `expected one TensorFlow Datasets folder, found several: give one of ${folders}`;
    throw new TensorProtoError("INVALID_ARGUMENT", message);
  }
  if (first) return first;
  const [named] = items;
  // A server lists no folders, so it is asked for the file.
  if (named?.tree instanceof HttpTree) return { ...named, path: asFolder(named.path) + INFO };
  if (named?.isNamed && named.fault) throw named.fault;
  const message = `expected a TensorFlow Datasets folder, found no ${INFO} in ${quote(source.base)}`;
  throw new TensorProtoError("NOT_FOUND", message);
}

export async function readSplits(inventory: Inventory): Promise<SplitFolder> {
  const note = findInfo(inventory);
  const splits = await readNote(note, (json) => splitsOf(json as StoredInfo));
  return { tree: note.tree, folder: split(note.path)[0], splits };
}

export async function filesOfSplit(inventory: Inventory, wanted: string): Promise<Item[]> {
  const { tree, folder, splits } = await readSplits(inventory);
  const found = splits.find(({ name }) => name === wanted);
  if (!found) {
    const known = someOf(splits.map(({ name }) => name)) || "none";
    const message = `there is no split ${quote(wanted)}; the splits are ${known}`;
    throw new TensorProtoError("NOT_FOUND", message);
  }
  return found.files.map((file) => {
    const path = pathInside(folder, file);
    if (path !== undefined) return { tree, path, file, isNamed: true };
    throw new TensorProtoError("MALFORMED", `the shard ${quote(file)} lies outside the folder`);
  });
}

/** Training on the test split is a mistake that nothing else would show. */
export function warnOfSplits(session: Session, files: readonly Item[], advice: string): void {
  const splits = new Set<string>();
  for (const { file } of files) {
    const [folder, name] = split(file);
    const found = USUAL_NAME.exec(name)?.[1];
    if (found !== undefined) splits.add(folder + found);
  }
  if (splits.size < 2) return;
  session.warn({
    code: "AMBIGUOUS_SOURCE",
    message: `the splits ${someOf([...splits])} of TensorFlow Datasets are read as one; ${advice}`,
  });
}
