// Names an entry in words that hold when its files are opened again, and finds it by them.
import type { Label } from "../display/types.js";
import type { Catalog } from "./catalog.js";
import { entryName, placeOf } from "./entries.js";

function hasLabel(catalog: Catalog, id: number, { file, title, place }: Label): boolean {
  const { origin, entry } = catalog.items[id]!;
  if (file !== origin.summary.key) return false;
  return catalog.row(id).title === title && (entry ? placeOf(entry) : "") === place;
}

export function labelOf(catalog: Catalog, id: number): Label {
  const { origin, entry } = catalog.items[id]!;
  const place = entry ? placeOf(entry) : "";
  const label = { file: origin.summary.key, title: catalog.row(id).title, place };
  let twins = 0;
  for (let earlier = 0; earlier < id; earlier++) {
    const other = catalog.items[earlier]!.entry;
    // Making a row is slow, so the entries themselves rule out nearly all.
    if (entryName(other) !== entryName(entry) || other?.step !== entry?.step) continue;
    if (entry?.wallTime === undefined && other?.record !== entry?.record) continue;
    if (hasLabel(catalog, earlier, label)) twins++;
  }
  return { ...label, twins };
}

export function findLabel(catalog: Catalog, label: Label): Promise<number | null> {
  let seen = 0;
  return catalog.find((_, id) => {
    if (hasLabel(catalog, id, label)) seen++;
    return seen > (label.twins ?? 0);
  });
}
