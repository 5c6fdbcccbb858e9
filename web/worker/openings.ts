// The inputs that are open, by the numbers that the page gives them.
import { type ByteSource, type FileGroup, groupFiles } from "tensorproto/files";
import type { Input, Target } from "../shared/types.js";
import { Catalog, type Report, type Resumption } from "./catalog.js";
import { isLogName } from "./origin.js";
import { sourcesOf } from "./sources.js";

const catalogs = new Map<number, Catalog>();

/** Files from two folders may be dropped under one name. The second of each is grouped apart. */
async function groupSources(sources: ByteSource[]): Promise<FileGroup<ByteSource>[]> {
  const [only, another] = sources;
  if (only && !another) return [{ name: only.name, files: [only], extras: [], isDefault: true }];
  const groups = [];
  let namesakes = [...Map.groupBy(sources, ({ name }) => name).values()];
  while (namesakes.length > 0) {
    groups.push(await groupFiles(namesakes.map((same) => same.shift()!)));
    namesakes = namesakes.filter((same) => same.length > 0);
  }
  return groups.flat();
}

/** It rejects without a report if the input cannot be fetched or parsed. */
export async function open(
  opening: number,
  input: Input,
  report: Report,
  resumption?: Resumption,
): Promise<void> {
  const catalog = new Catalog(report, input.kind === "served", resumption);
  catalogs.set(opening, catalog);
  try {
    const groups = await groupSources(await sourcesOf(input, catalog.closed));
    if (groups.length === 0) throw new Error("There are no files to open.");
    await catalog.list(groups);
  } catch (error) {
    catalog.close();
    catalogs.delete(opening);
    throw error;
  }
}

export async function catalogOf(opening: number): Promise<Catalog> {
  await catalogs.get(opening)?.caughtUp;
  const catalog = catalogs.get(opening);
  if (!catalog) throw new Error("The file is no longer open.");
  return catalog;
}

/** Takes in what has been written to the logs of an input since it was listed. */
export async function grow(opening: number, latest: Input): Promise<void> {
  const catalog = await catalogOf(opening);
  const sizes = new Map(
    catalog.origins.flatMap(({ sources }) => sources.map(({ name, size }) => [name, size])),
  );
  const grown = (await sourcesOf(latest, catalog.closed)).filter(
    ({ name, size }) => isLogName(name) && size > (sizes.get(name) ?? 0),
  );
  if (grown.length > 0) await catalog.grow(grown);
}

export const stopListing = (opening: number): void => catalogs.get(opening)?.stop();

/** An earlier input stays readable only while one of its tensors is needed. */
export function retainOpenings(current: number, targets: Target[]): void {
  for (const [opening, catalog] of catalogs) {
    if (opening >= current) continue;
    catalog.stop();
    if (targets.some((target) => target.opening === opening)) continue;
    catalog.close();
    catalogs.delete(opening);
  }
}
