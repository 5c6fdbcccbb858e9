// Sorts the files of an input into origins, by the library's rules.
import { type FileGroup, groupFiles } from "tensorproto/files";
import { isCompanion, listInputs, Session } from "../display/library.js";
import { topOf } from "../display/types.js";
import { Origin } from "./origin.js";
import type { Source } from "./sources.js";

export interface Grouping {
  /** The folder that holds all the input's own files, with its slash; or "". */
  top: string;
  origins: Origin[];
  /** Files that hold no tensors but describe others, as those of TensorFlow Datasets do. */
  companions: Source[];
  /** The names of all its files. */
  names: Set<string>;
  warnings: string[];
}

/** Files from two folders may be dropped under one name. The second of each is grouped apart. */
async function groupsOf(
  sources: Source[],
  onWarning: (message: string) => void,
): Promise<FileGroup<Source>[]> {
  const [only, another] = sources;
  if (only && !another) return [{ name: only.name, files: [only], extras: [], isDefault: true }];
  const groups = [];
  let namesakes = [...Map.groupBy(sources, ({ name }) => name).values()];
  while (namesakes.length > 0) {
    const distinct = namesakes.map((same) => same.shift()!);
    groups.push(await groupFiles(distinct, { onWarning }));
    // This warns of the shards that are missing from a set.
    await listInputs(new Session({ onWarning }), distinct);
    namesakes = namesakes.filter((same) => same.length > 0);
  }
  return groups.flat();
}

function topFolderOf(sources: Source[]): string {
  const top = sources[0] ? `${topOf(sources[0])}/` : "";
  return sources.every(({ name }) => name.startsWith(top)) ? top : "";
}

export async function groupSources(own: Source[], added: Source[]): Promise<Grouping> {
  const warnings = new Set<string>();
  const warn = (message: string): void => void warnings.add(message);
  const top = topFolderOf(own);
  const groups = await groupsOf(own, warn);
  const others = groups.filter(({ name }) => !isCompanion(name));
  // A companion that is opened alone gets the library's word on what it is.
  const origins = (others.length > 0 ? others : groups).map((group) => new Origin(group, { top }));
  for (const group of await groupsOf(added, warn)) {
    origins.push(new Origin({ ...group, isDefault: false }, { top: "", isAdded: true }));
  }
  return {
    top,
    origins,
    companions: own.filter(({ name }) => isCompanion(name)),
    names: new Set(own.map(({ name }) => name)),
    warnings: [...warnings],
  };
}

/** A SavedModel whose graph cannot be read still has its variables, which are a checkpoint. */
export async function partsThatOpen({ sources, summary }: Origin, top: string): Promise<Origin[]> {
  const groups = await groupsOf(sources.slice(1), () => undefined);
  return groups
    .filter(({ files }) => files.length > 1)
    .map((group) => new Origin({ ...group, isDefault: false }, { top, isAdded: summary.isAdded }));
}
