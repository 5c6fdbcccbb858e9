// The inputs that are open, by the numbers that the page gives them.
import type { Input, Listing, Target } from "../shared/types.js";
import { Catalog, type Resumption } from "./catalog.js";
import { groupSources } from "./groups.js";
import { sourcesOf } from "./sources.js";

const catalogs = new Map<number, Catalog>();

/** It rejects without a report if the input cannot be fetched or parsed. */
export async function open(
  opening: number,
  input: Input,
  report: (listing: Listing) => void,
  resumption?: Resumption,
): Promise<void> {
  const catalog = new Catalog(report, resumption);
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
