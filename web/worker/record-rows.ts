// A data set as a table, with a row for each record and a column for each feature.
import { decodeSequenceExample } from "tensorproto/examples";
import type { Range } from "../display/geometry.js";
import { featureText, recogniseFeatures } from "../display/library.js";
import { faultOf } from "../display/words.js";
import { type Cell, cellsOf } from "./cells.js";
import { type DataSet, dataSetsIn, type PlacedRecord } from "./data-sets.js";
import { catalogOf } from "./openings.js";
import { urgently } from "./pace.js";

export interface FeatureInfo {
  name: string;
  /** Such as "int64 [?]" or "a PNG image, uint8 [28, 28, 1]". */
  type: string;
}

export interface RecordRow extends Omit<PlacedRecord, "stored"> {
  /** Its number in the whole data set. */
  record: number;
  cells: Map<string, Cell>;
  failure?: string;
}

const TURN_MS = 100;

/** The listing has given notice of the same damage and the same warnings. */
export const QUIETLY = { onDamage: () => undefined, onWarning: () => undefined };

export const dataSetAt = async (opening: number, set: number): Promise<DataSet> =>
  (await dataSetsIn(opening))[set]!;

export const dataSetsOf = async (opening: number) =>
  (await dataSetsIn(opening)).map(({ summary }) => summary);

function rowOf({ stored, ...place }: PlacedRecord, record: number, { labels }: DataSet): RecordRow {
  const row = { ...place, record, cells: new Map<string, Cell>() };
  if (typeof stored === "string") return { ...row, failure: stored };
  try {
    // An Example is a SequenceExample with no feature lists.
    return { ...row, cells: cellsOf(decodeSequenceExample(stored), labels) };
  } catch (error) {
    return { ...row, failure: faultOf(error).message };
  }
}

export async function recordRows(opening: number, set: number, range: Range): Promise<RecordRow[]> {
  const dataSet = await dataSetAt(opening, set);
  const page = await urgently(dataSet.read(range));
  return page.map((placed, i) => rowOf(placed, range.start + i, dataSet));
}

/** Counts for a moment. The page asks again until all the records are counted. */
export async function countRecords(opening: number, set: number) {
  const dataSet = await dataSetAt(opening, set);
  await urgently(dataSet.countUntil(performance.now() + TURN_MS));
  const { files, shards } = dataSet;
  const unnoticed = files.find(({ failure }, at) => failure && !shards[at]!.summary.notices[0]);
  return {
    count: files.reduce((sum, { count }) => sum + count, 0),
    isCounted: files.every(({ isCounted }) => isCounted),
    failure: unnoticed?.failure,
  };
}

export async function schemaOf(opening: number, set: number): Promise<FeatureInfo[]> {
  const { sources } = await dataSetAt(opening, set);
  const { contents, ...features } = await urgently(recogniseFeatures(sources, QUIETLY));
  const describe = (map: keyof typeof features, prefix: string): FeatureInfo[] => {
    const recognised = new Map(Object.entries(contents[map]));
    return Object.entries(features[map]).map(([name, feature]) => ({
      name,
      type: prefix + featureText(feature, recognised.get(name)),
    }));
  };
  return [...describe("context", ""), ...describe("featureLists", "by step, ")];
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
