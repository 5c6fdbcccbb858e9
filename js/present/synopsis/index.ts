// Chooses the synopsis that suits an open file.
import { groupBy } from "../../base/collections.js";
import { TensorProtoError } from "../../base/errors.js";
import type { FileFormat } from "../../files/formats/index.js";
import { type FileGroup, groupFiles } from "../../files/groups.js";
import type { Entry } from "../../files/listing/types.js";
import { open } from "../../files/open.js";
import type { TensorFile } from "../../files/types.js";
import { inFile } from "../../io/faults.js";
import { isCompanion, isLogFile } from "../../io/names.js";
import type { FileSource } from "../../io/sources.js";
import { weightsOf } from "../../models/weights.js";
import { elementCount, placeText, realName, sizeText } from "../entries.js";
import { formatTitle } from "../formats.js";
import { plural, shapeText, whole } from "../words.js";
import { synopsisOfDataSet } from "./data-set.js";
import { synopsisOfLog } from "./log.js";
import { synopsisOfModel } from "./model.js";
import { MAX_ROWS, quietly, type Synopsis, type SynopsisOptions } from "./types.js";

const DATA_SETS: readonly FileFormat[] = ["tfrecord-example", "tfrecord-sequence-example"];
/** NumPy's arrays are data as often as they are weights. */
const ARRAYS: readonly FileFormat[] = ["npy", "npz"];

/** Whether the synopsis of a file in this format comes from its records, and not from its tensors. */
export const isLogOrDataSet = (format: FileFormat): boolean =>
  format === "events" || DATA_SETS.includes(format);

interface Listing {
  /** Of a file of records, only the first few. */
  entries: Entry[];
  tensors: number;
  values: number;
  records?: number;
}

async function listingOf(file: TensorFile, { onDamage }: SynopsisOptions): Promise<Listing> {
  const listing: Listing = { entries: [], tensors: 0, values: 0 };
  try {
    for await (const entry of file) {
      if (entry.error) onDamage(entry.error, entry);
      if (listing.tensors++ < MAX_ROWS || entry.record === undefined) listing.entries.push(entry);
      listing.values += elementCount(entry);
    }
    listing.records = (await file.summary()).records;
  } catch (error) {
    if (!(error instanceof TensorProtoError) || listing.tensors === 0) throw error;
    onDamage(error);
  }
  return listing;
}

function synopsisOfTensors(file: TensorFile, listing: Listing): Synopsis {
  const { entries, tensors, values, records } = listing;
  const rows = entries
    .slice(0, MAX_ROWS)
    .map((entry) => [
      realName(entry) || "-",
      entry.dtype ?? "?",
      shapeText(entry.shape),
      sizeText(entry),
      placeText(entry),
    ]);
  const counts = [plural(tensors, "tensor"), plural(values, "value")];
  if (records !== undefined) counts.unshift(plural(records, "record"));
  const headings = ["NAME", "DTYPE", "SHAPE", "SIZE", "WHERE"];
  return {
    kind: "tensors",
    title: formatTitle(file),
    facts: [counts.join(", ")],
    sections: [{ headings, rows, total: tensors, noun: "tensor" }],
  };
}

const groupsOf = (source: FileSource, options: SynopsisOptions): Promise<FileGroup<unknown>[]> =>
  groupFiles(source as Iterable<string>, quietly(options));

/** Files of a folder whose names differ only in their numbers, as shards and checkpoints do. */
interface Family {
  groups: FileGroup<unknown>[];
  /** The first of them, which has been closed again. It is undefined if that could not be opened. */
  file?: TensorFile;
}

async function familiesOf(groups: FileGroup<unknown>[], options: SynopsisOptions) {
  const families: Family[] = [];
  for (const alike of groupBy(groups, ({ name }) => name.replace(/\d+/g, "0")).values()) {
    const { name, files } = alike[0] as FileGroup<unknown>;
    try {
      const file = await open(files as FileSource, quietly(options));
      await file.close();
      families.push({ groups: alike, file });
    } catch (error) {
      if (!(error instanceof TensorProtoError)) throw error;
      if (error.code !== "WRONG_FORMAT") options.onDamage(inFile(name, error) as TensorProtoError);
      families.push({ groups: alike });
    }
  }
  return families;
}

/** It is undefined for a folder that holds nothing that we read. */
async function synopsisOfFolder(source: FileSource, options: SynopsisOptions) {
  const groups = await groupsOf(source, options);
  const logs = groups.filter(({ name }) => isLogFile(name));
  const rest = groups.filter(({ name }) => !isLogFile(name) && !isCompanion(name));
  const families = await familiesOf(rest, options);
  const ours = families.flatMap(({ groups, file }) => (file ? [{ groups, file }] : []));
  const count = ours.reduce((sum, { groups }) => sum + groups.length, 0);
  const log = logs.length > 0 ? await synopsisOfLog(source, logs, options) : undefined;
  if (count === 0) return log;
  if (!log && ours.every(({ file }) => DATA_SETS.includes(file.format)))
    return synopsisOfDataSet(source, { files: count, isFolder: true }, options);

  const rows = ours.map(({ groups, file }) => [
    groups[0]?.name ?? "",
    formatTitle(file),
    groups.length > 1 ? `and ${whole(groups.length - 1)} more, to ${groups.at(-1)?.name}` : "",
  ]);
  const unread = rest.length - count;
  return {
    kind: "folder",
    title: `a folder with ${plural(count, "model or file", "models or files")} of tensors`,
    facts: [
      ...(log ? [`it also holds ${log.title}`] : []),
      ...(unread > 0 ? [`not read: ${plural(unread, "other file")}`] : []),
    ],
    sections: [{ headings: ["PATH", "KIND", ""], rows, noun: "path" }, ...(log?.sections ?? [])],
  } satisfies Synopsis;
}

/** Says what a file is. `source` is what `file` was opened from, and may be read again. */
export async function synopsisOf(
  file: TensorFile,
  source: FileSource,
  options: SynopsisOptions,
): Promise<Synopsis> {
  const { format, metaGraphs } = file;
  if (format === "events") return synopsisOfLog(source, await groupsOf(source, options), options);
  if (DATA_SETS.includes(format))
    return synopsisOfDataSet(source, { files: 1, isFolder: false }, options);
  const ofFolder = format === "folder" ? await synopsisOfFolder(source, options) : undefined;
  if (ofFolder) return ofFolder;
  const listing = await listingOf(file, options);
  const weights = ARRAYS.includes(format) ? [] : weightsOf(listing.entries);
  const isModel = weights.length > 0 || metaGraphs.length > 0;
  return isModel
    ? synopsisOfModel(file, weights, listing.entries)
    : synopsisOfTensors(file, listing);
}
