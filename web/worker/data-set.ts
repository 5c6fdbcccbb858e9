// A data set as a table, with a row for each record and a column for each feature.
import { decodeSequenceExample, type Features, inferSequenceFeatures } from "tensorproto/examples";
import type { Range } from "../display/geometry.js";
import { faultOf, shapeText } from "../display/words.js";
import { type Cell, cellsOf } from "./cells.js";
import { catalogOf } from "./openings.js";
import type { Origin } from "./origin.js";
import { urgently } from "./pace.js";
import { RecordFile, type StoredRecord } from "./records.js";
import { folderInfoOf, type FolderInfo, type Split } from "./splits.js";

export interface FeatureInfo {
  name: string;
  dtype: string;
  /** Its shape in each record, or that its length varies. */
  length: string;
}

export interface RecordRow {
  record: number;
  cells: Map<string, Cell>;
  failure?: string;
}

const TURN_MS = 100;
const HEAD_START_MS = 1000;

const recordFiles = new WeakMap<Origin, RecordFile>();

function recordsOf(origin: Origin): RecordFile {
  if (!recordFiles.has(origin)) recordFiles.set(origin, new RecordFile(origin));
  return recordFiles.get(origin)!;
}

function rowOf(stored: StoredRecord, record: number, { labels }: FolderInfo): RecordRow {
  if (typeof stored === "string") return { record, cells: new Map(), failure: stored };
  try {
    // An Example is a SequenceExample with no feature lists.
    return { record, cells: cellsOf(decodeSequenceExample(stored), labels) };
  } catch (error) {
    return { record, cells: new Map(), failure: faultOf(error).message };
  }
}

export async function recordRows(
  opening: number,
  file: number,
  range: Range,
): Promise<RecordRow[]> {
  const catalog = await catalogOf(opening);
  const origin = catalog.origins[file]!;
  const info = await folderInfoOf(catalog, origin);
  const page = await urgently(recordsOf(origin).read(range));
  return page.map((stored, i) => rowOf(stored, range.start + i, info));
}

/** Counting is far quicker than listing or summing up, so for a while it goes before them. */
export const countFirst = (origin: Origin): Promise<void> =>
  urgently(recordsOf(origin).countUntil(performance.now() + HEAD_START_MS));

/** Counts for a moment, beginning with one file. The page asks again while it wants more. */
export async function countRecords(opening: number, file: number) {
  const { origins } = await catalogOf(opening);
  const own = recordsOf(origins[file]!);
  const all = origins.filter(({ summary }) => summary.overview === "Records").map(recordsOf);
  const deadline = performance.now() + TURN_MS;
  for (const records of [own, ...all]) await urgently(records.countUntil(deadline));
  return {
    count: own.count,
    isCounted: own.isCounted,
    failure: own.failure,
    total: all.reduce((sum, { count }) => sum + count, 0),
    areAllCounted: all.every(({ isCounted }) => isCounted),
  };
}

export async function schemaOf(opening: number, file: number): Promise<FeatureInfo[]> {
  const { sources, warn } = (await catalogOf(opening)).origins[file]!;
  // The notices tell of damage.
  const options = { onDamage: () => undefined, onWarning: warn };
  const { context, featureLists } = await urgently(inferSequenceFeatures(sources[0]!, options));
  const describe = (features: Features, prefix: string): FeatureInfo[] =>
    Object.entries(features).map(([name, { dtype, ragged, shape = [] }]) => ({
      name,
      dtype,
      length: prefix + (ragged ? "ragged" : shapeText([...shape])),
    }));
  return [...describe(context, ""), ...describe(featureLists, "by step, ")];
}

export async function splitsOf(opening: number, file: number): Promise<Split[]> {
  const catalog = await catalogOf(opening);
  return (await folderInfoOf(catalog, catalog.origins[file]!)).splits;
}

/** The entry of a cell. A tensor that is serialized in it comes right after it, and is preferred. */
export async function findFeature(opening: number, file: number, record: number, name: string) {
  const catalog = await catalogOf(opening);
  const isOfCell = (id: number): boolean => {
    const { origin, entry } = catalog.items[id] ?? {};
    return entry?.record === record && entry.name === name && origin === catalog.origins[file];
  };
  const id = await catalog.find((_, id) => isOfCell(id));
  const isEmbedding =
    id !== null && isOfCell(id + 1) && catalog.items[id + 1]!.entry!.source === "embedded";
  return isEmbedding ? id + 1 : id;
}
