// Sorts the files of records into data sets. The shards of one data set make one table.
import type { Range } from "../display/geometry.js";
import { likenessOf } from "../display/library.js";
import { visible } from "../display/words.js";
import type { Catalog } from "./catalog.js";
import { catalogOf } from "./openings.js";
import type { Origin } from "./origin.js";
import { RecordFile, type StoredRecord } from "./records.js";
import { folderInfoOf } from "./splits.js";

export interface DataSetSummary {
  /** The keys of its shards. The address names the data set by the first, and any of them will do. */
  keys: string[];
  name: string;
  size: number;
  /** What TensorFlow Datasets states, if the data set is a split. */
  split?: { name: string; records: number };
}

export interface PlacedRecord {
  stored: StoredRecord;
  /** The position of its file among all files, and its number in that file. */
  file: number;
  recordInFile: number;
}

const byName = new Intl.Collator("en", { numeric: true });

/** The name of the first shard, with a star for each number that differs among the shards. */
function patternOf(shards: Origin[]): string {
  const [first, ...others] = shards.map(({ summary }) => summary.name.split(/(\d+)/));
  return first!
    .map((part, at) => (others.every((other) => other[at] === part) ? part : "*"))
    .join("");
}

export class DataSet {
  readonly summary: DataSetSummary;
  readonly files: RecordFile[];
  readonly #positions: number[];

  constructor(
    catalog: Catalog,
    readonly shards: Origin[],
    /** The names of each feature's classes. */
    readonly labels: Map<string, string[]>,
    split?: DataSetSummary["split"],
  ) {
    this.files = shards.map((shard) => new RecordFile(shard));
    this.#positions = shards.map((shard) => catalog.origins.indexOf(shard));
    this.summary = {
      keys: shards.map(({ summary }) => summary.key),
      name: patternOf(shards),
      size: shards.reduce((sum, { summary }) => sum + summary.size, 0),
      split: split && { name: visible(split.name, 80), records: split.records },
    };
  }

  get sources() {
    return this.shards.map(({ sources }) => sources[0]!);
  }

  async countUntil(deadline: number): Promise<void> {
    for (const file of this.files) await file.countUntil({ deadline });
  }

  /** Records are numbered on from one shard to the next, so the earlier shards are counted first. */
  async read({ start, end }: Range): Promise<PlacedRecord[]> {
    const page: PlacedRecord[] = [];
    let first = 0;
    for (const [at, shard] of this.files.entries()) {
      const isLast = at === this.files.length - 1;
      if (!isLast) await shard.countUntil({ count: end - first });
      const own = { start: Math.max(0, start - first), end: end - first };
      if (isLast || own.start < shard.count) {
        const file = this.#positions[at]!;
        for (const [i, stored] of (await shard.read(own)).entries())
          page.push({ stored, file, recordInFile: own.start + i });
      }
      first += shard.count;
      if (first >= end) break;
    }
    return page;
  }
}

/** A split is a data set. So are the files of a folder whose names differ only in their numbers. */
async function findDataSets(catalog: Catalog): Promise<DataSet[]> {
  const all = catalog.origins.filter(({ summary }) => summary.overview === "Records");
  const sets = [];
  for (const inFolder of Map.groupBy(all, ({ folder }) => folder).values()) {
    const { splits, labels } = await folderInfoOf(catalog, inFolder[0]!.folder);
    const groups = Map.groupBy(
      inFolder.toSorted((a, b) => byName.compare(a.summary.key, b.summary.key)),
      ({ sources: [source] }) =>
        splits.find(({ files }) => files.has(source!.name)) ?? likenessOf(source!.name)[0]!,
    );
    for (const [key, shards] of groups)
      sets.push(new DataSet(catalog, shards, labels, typeof key === "string" ? undefined : key));
  }
  return sets;
}

const setsByCatalog = new WeakMap<Catalog, Promise<DataSet[]>>();

export async function dataSetsIn(opening: number): Promise<DataSet[]> {
  const catalog = await catalogOf(opening);
  await catalog.allOpen;
  if (!setsByCatalog.has(catalog)) setsByCatalog.set(catalog, findDataSets(catalog));
  return setsByCatalog.get(catalog)!;
}
