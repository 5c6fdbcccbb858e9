// Chooses the files of a data set from the inventory of its source.
import { type SourceFile, inputOf } from "../io/inputs.js";
import { Inventory, type Item, passedOver, type Stray } from "../io/inventory.js";
import { isCompanion, promisesRecords } from "../io/names.js";
import type { Session } from "../io/session.js";
import { split } from "../io/tree.js";
import { quote, TensorProtoError } from "../base/errors.js";
import { whyNotRecords } from "./scan.js";
import { filesOfSplit, warnOfSplits } from "./splits.js";

/** Spark keeps the attempts of a job that has not finished here. They may repeat one another. */
const UNFINISHED = /(?:^|\/)_temporary\//;

/** Its records are the parts of elements, and its shards take turns in a way that is not stored. */
export function refuseSnapshot({ items }: Inventory): void {
  const note = items.find(({ path }) => split(path)[1] === "snapshot.metadata");
  if (!note) return;
  throw new TensorProtoError(
    "UNSUPPORTED",
    `${quote(split(note.path)[0])} is a snapshot that tf.data's Dataset.save wrote, whose records are not its elements: load it with tf.data.Dataset.load, and write those as TFRecord files`,
  );
}

/** Undefined for a file that is to be read. */
async function strayOf(item: Item, isClaimed: boolean): Promise<Stray | undefined> {
  // These are read whatever they hold, so a fault shows in its place.
  if (item.isPipe || ((item.isNamed || isClaimed) && !isCompanion(item.path))) return undefined;
  const input = inputOf(item);
  const isMarker = isCompanion(item.path) && (await input.open()).size === 0;
  const error = isMarker
    ? new TensorProtoError("WRONG_FORMAT", "expected a TFRecord file, found an empty marker")
    : await whyNotRecords(input);
  return error && { item, error };
}

/** Leaves out the files of other kinds. One that ought to hold records stays, to fail when read. */
export async function withRecords(
  inventory: Inventory,
  files: readonly Item[],
  isClaimed: (item: Item) => boolean,
): Promise<Item[]> {
  const strays: Stray[] = [];
  const read = new Set<Item>();
  for (const item of files) {
    const stray = await strayOf(item, isClaimed(item));
    if (stray) strays.push(stray);
    else read.add(item);
  }
  const { bad } = inventory.sortOut(strays, [...read], isClaimed);
  for (const { item } of bad) read.add(item);
  return files.filter((item) => read.has(item));
}

function withoutUnfinished(session: Session, files: Item[]): Item[] {
  const isUnfinished = ({ file, isNamed }: Item): boolean => !isNamed && UNFINISHED.test(file);
  const reason = "it belongs to a job that has not finished";
  const left = files.filter(isUnfinished).map(({ file }) => ({ file, reason }));
  if (left.length > 0) session.warn(passedOver("SKIPPED_FILE", left));
  return files.filter((item) => !isUnfinished(item));
}

export async function findRecordFiles(
  session: Session,
  source: unknown,
  wanted: string | undefined,
): Promise<SourceFile[]> {
  const inventory = await Inventory.at(session, source);
  if (wanted !== undefined) return (await filesOfSplit(inventory, wanted)).map(inputOf);
  refuseSnapshot(inventory);
  const all = withoutUnfinished(session, inventory.files());
  const files = await withRecords(inventory, all, ({ path }) => promisesRecords(path));
  if (files.length === 0) {
    throw new TensorProtoError("NOT_FOUND", "expected TFRecord files in the folder, found none");
  }
  inventory.warnOfGaps(files);
  warnOfSplits(session, files, "choose one with the option split");
  return files.map(inputOf);
}
