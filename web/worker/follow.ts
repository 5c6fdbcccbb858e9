// Keeps up with the files of `tensorproto view`: logs are read on, and any other change is announced.
import { isLogFile } from "../display/library.js";
import type { ServedFile } from "../display/types.js";
import type { Catalog } from "./catalog.js";
import { catalogOf } from "./openings.js";
import { servedSource, type Source } from "./sources.js";

async function noteChangeOf(catalog: Catalog, source: Source, now?: ServedFile): Promise<void> {
  const { name, served } = source;
  if (!served || served.etag === now?.etag) return;
  if (now && !isLogFile(name)) return catalog.noteChange(name, "has changed");
  // A log may only have grown, and a file that is no longer listed may still be there. If not, the
  // source itself makes the note.
  if (now || !catalog.changes.has(name)) await served.verify().catch(() => undefined);
}

/**
 * `latest` is what the server lists now. The input is "stale" once a log has been deleted or
 * replaced, and the page then opens it anew.
 */
export async function follow(opening: number, latest: ServedFile[]): Promise<"current" | "stale"> {
  const catalog = await catalogOf(opening);
  const byName = new Map(latest.map((file) => [file.name, file]));
  const sources = catalog.origins
    .filter(({ isForeign, summary }) => !isForeign && !summary.isAdded)
    .flatMap(({ sources }) => sources);
  for (const source of sources) await noteChangeOf(catalog, source, byName.get(source.name));
  for (const { name } of latest) {
    if (!isLogFile(name) && !catalog.grouping.names.has(name)) catalog.noteChange(name, "is new");
  }

  // A log that the server lists unchanged, and only cannot read, would fare no better if opened anew.
  const isLost = ({ name, served }: Source): boolean =>
    isLogFile(name) && catalog.changes.has(name) && served?.etag !== byName.get(name)?.etag;
  // The points of a new training must not be drawn on from those of one that was deleted.
  if (sources.some(isLost)) return "stale";
  const sizes = new Map(sources.map(({ name, size }) => [name, size]));
  const grown = latest.filter(({ name, size }) => isLogFile(name) && size > (sizes.get(name) ?? 0));
  if (grown.length > 0) await catalog.grow(grown.map((file) => servedSource(file, catalog)));
  return "current";
}
