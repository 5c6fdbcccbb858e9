// What a TensorFlow Datasets folder says of its records.
import { Inventory } from "../io/inventory.js";
import { Session, type SourceOptions } from "../io/session.js";
import type { FileSource } from "../io/sources.js";
import { pathInside } from "../io/tree.js";
import { readNote, readNoteText, readSplits, type SplitFolder } from "../records/splits.js";
import { TensorProtoError } from "../base/errors.js";
import { checkFeatures, entriesOf, PICTURE_RANK, put } from "./features.js";
import { inferFeatures } from "./infer.js";
import { StoredFeatures } from "./tfds-features.js";
import type { Feature, Features } from "./types.js";

/** What a TensorFlow Datasets folder says of its records. */
export interface DataSetInfo {
  /** The number of records in each split. */
  splits: Record<string, { records: number }>;
  /** The features under their stored names, as {@link readExamples} takes them. */
  features: Features;
  /** For each feature whose classes have names, the name of each class. */
  labels: Record<string, string[]>;
}

/** A server lists no files, so whether it has one shows only by asking for it. */
function unlessAbsent(error: unknown): undefined {
  if (!(error instanceof TensorProtoError) || error.code !== "NOT_FOUND") throw error;
}

/** The oldest folders have no features.json. */
async function featuresIn(
  { tree, folder }: SplitFolder,
  session: Session,
): Promise<StoredFeatures | undefined> {
  const note = { tree, path: `${folder}features.json` };
  const stored = await readNote(note, (json) => new StoredFeatures(json)).catch(unlessAbsent);
  for (const message of stored?.unread ?? []) session.warn({ code: "LEFT_OUT", message });
  return stored;
}

export async function readStoredFeatures(
  session: Session,
  source: FileSource,
): Promise<StoredFeatures | undefined> {
  return featuresIn(await readSplits(await Inventory.at(session, source)), session);
}

/** The same features, with each picture as the bytes of its file. */
export function asBytes(features: unknown): Features {
  checkFeatures(features);
  const entries = entriesOf(features, "features") as [string, Feature][];
  return Object.fromEntries(
    entries.map(([name, feature]): [string, Feature] => {
      const { encoding, shape = [], ragged } = feature;
      if (encoding !== "image") return [name, feature];
      return [name, { dtype: "string", shape: shape.slice(0, -PICTURE_RANK), ragged }];
    }),
  );
}

async function labelsIn(
  { tree, folder }: SplitFolder,
  stored: StoredFeatures | undefined,
): Promise<DataSetInfo["labels"]> {
  const labels: DataSetInfo["labels"] = {};
  for (const [name, file] of stored?.labelFiles ?? []) {
    const path = pathInside(folder, file);
    const text = path && (await readNoteText({ tree, path }).catch(unlessAbsent));
    const lines = text?.split("\n").map((line) => line.trim());
    if (lines) put(labels, name, lines.filter(Boolean));
  }
  return labels;
}

/** Reads the splits, the features and the names of the classes of a TensorFlow Datasets folder. */
export async function readDataSetInfo(
  source: FileSource,
  options?: SourceOptions,
): Promise<DataSetInfo> {
  const session = new Session(options);
  try {
    const folder = await readSplits(await Inventory.at(session, source));
    const stored = await featuresIn(folder, session);
    const split = folder.splits[0]?.name;
    const infer = (): Promise<Features> => inferFeatures(source, { ...options, split });
    // A folder may have been copied without its records.
    await stored?.findLazySounds(infer).catch(unlessAbsent);
    return {
      splits: Object.fromEntries(folder.splits.map(({ name, records }) => [name, { records }])),
      features: stored?.features ?? (await infer()),
      labels: await labelsIn(folder, stored),
    };
  } finally {
    await session.close();
  }
}
