// What a TensorFlow Datasets folder says of its shards.
import { readDataSetInfo } from "tensorproto/examples";
import { Inventory, readSplits, Session } from "../display/library.js";
import { faultOf } from "../display/words.js";
import type { Catalog } from "./catalog.js";
import type { Origin } from "./origin.js";

export interface Split {
  name: string;
  records: number;
  /** The positions of its shards among the files. */
  files: number[];
}

export interface FolderInfo {
  splits: Split[];
  /** The names of a feature's classes. */
  labels: Map<string, string[]>;
}

const NOTHING: FolderInfo = { splits: [], labels: new Map() };

const infosByCatalog = new WeakMap<Catalog, Map<string, Promise<FolderInfo>>>();

async function readInfo({ origins, grouping }: Catalog, folder: string): Promise<FolderInfo> {
  const start = folder === "" ? "" : `${folder}/`;
  const isInFolder = ({ name }: { name: string }): boolean =>
    name.startsWith(start) && !name.includes("/", start.length);
  const notes = grouping.companions.filter(isInFolder);
  if (notes.length === 0) return NOTHING;
  const sources = [...notes, ...origins.flatMap(({ sources }) => sources).filter(isInFolder)];
  // The warnings are about training on the set, and the table shows the records as they are stored.
  const options = { onWarning: () => undefined };
  const { labels } = await readDataSetInfo(sources, options);
  const { splits } = await readSplits(await Inventory.at(new Session(options), sources));
  const positions = new Map(origins.map(({ sources }, index) => [sources[0]!.name, index]));
  return {
    splits: splits.map(({ name, records, files }) => ({
      name,
      records,
      files: files.flatMap((file) => positions.get(start + file) ?? []),
    })),
    labels: new Map(Object.entries(labels)),
  };
}

/** It has no splits and no labels for a file of any other folder. */
export function folderInfoOf(catalog: Catalog, origin: Origin): Promise<FolderInfo> {
  if (!infosByCatalog.has(catalog)) infosByCatalog.set(catalog, new Map());
  const [infos, { folder }] = [infosByCatalog.get(catalog)!, origin];
  const giveUp = (error: unknown): FolderInfo => {
    const { code, message } = faultOf(error);
    if (code !== "NOT_FOUND") catalog.warn(message);
    return NOTHING;
  };
  if (!infos.has(folder)) infos.set(folder, readInfo(catalog, folder).catch(giveUp));
  return infos.get(folder)!;
}
