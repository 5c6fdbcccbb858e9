// What a TensorFlow Datasets folder says of its shards.
import { readDataSetInfo } from "tensorproto/examples";
import { Inventory, readSplits, Session } from "../display/library.js";
import { faultOf } from "../display/words.js";
import type { Catalog } from "./catalog.js";

export interface Split {
  name: string;
  records: number;
  /** The names of its shards. */
  files: Set<string>;
}

export interface FolderInfo {
  splits: Split[];
  /** The names of a feature's classes. */
  labels: Map<string, string[]>;
}

const NOTHING: FolderInfo = { splits: [], labels: new Map() };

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
  return {
    splits: splits.map(({ name, records, files }) => ({
      name,
      records,
      files: new Set(files.map((file) => start + file)),
    })),
    labels: new Map(Object.entries(labels)),
  };
}

/** Any other folder has no splits and no labels. */
export function folderInfoOf(catalog: Catalog, folder: string): Promise<FolderInfo> {
  return readInfo(catalog, folder).catch((error: unknown) => {
    const { code, message } = faultOf(error);
    if (code !== "NOT_FOUND") catalog.warn(message);
    return NOTHING;
  });
}
