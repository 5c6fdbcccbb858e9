// The entries that log one thing over its steps.
import type { Catalog } from "./catalog.js";
import { isLoggedScalar } from "./entries.js";
import type { Origin } from "./origin.js";

export interface Point {
  id: number;
  step: number;
}

const byName = new Intl.Collator("en", { numeric: true });

/** The logs of a run, in the order in which they were written. */
export const logsIn = (origins: Origin[], folder: string): Origin[] =>
  origins
    .filter((origin) => origin.isLog && origin.folder === folder)
    .sort((a, b) => byName.compare(a.summary.name, b.summary.name));

export const pointsOf = ({ items }: Catalog, ids: number[]): Point[] =>
  ids.map((id) => ({ id, step: items[id]!.entry!.step! }));

/**
 * What is left when each point replaces the earlier ones from its step on, as in `readScalars`. With
 * `sparing`, it is what was left just before that entry was replaced.
 */
export function standing(points: Point[], sparing?: number): Point[] {
  const kept: Point[] = [];
  let spared = -Infinity;
  for (const point of points) {
    if (point.step <= spared) break;
    while ((kept.at(-1)?.step ?? -Infinity) >= point.step) kept.pop();
    kept.push(point);
    if (point.id === sparing) spared = point.step;
  }
  return kept;
}

/** The steps of the scalar that an entry is one step of, and how many other points those steps have. */
export function seriesOf(catalog: Catalog, id: number) {
  const { origin, entry } = catalog.items[id]!;
  const isMember = (other: number): boolean => {
    const found = catalog.items[other]!.entry;
    if (!found || found.name !== entry?.name || !isLoggedScalar(found)) return false;
    // A SequenceExample's steps start again in each record.
    return origin.isLog || found.record === entry.record;
  };
  const origins = origin.isLog ? logsIn(catalog.origins, origin.folder) : [origin];
  const members = origins.flatMap(({ ids }) => ids.filter(isMember));
  const ids = standing(pointsOf(catalog, members), id).map((point) => point.id);
  return { ids, repeats: members.length - ids.length, isLatest: ids.at(-1) === members.at(-1) };
}

/** It is the same for all the entries that have the same series, and `null` for one that has none. */
export function seriesName(catalog: Catalog, id: number): string | null {
  const { origin, entry } = catalog.items[id]!;
  if (!entry || !isLoggedScalar(entry)) return null;
  const { ids, isLatest } = seriesOf(catalog, id);
  // More steps of a log may be on their way.
  if (!origin.isLog && ids.length < 2) return null;
  return [ids[0], isLatest ? "latest" : ids.at(-1)].join();
}
