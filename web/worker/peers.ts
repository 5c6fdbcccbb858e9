// The entries that a tensor can be compared with.
import type { Row } from "../display/types.js";
import type { Catalog } from "./catalog.js";
import { entryName } from "./entries.js";

const MAX_PEERS = 200;

/** Other entries of a shape. Those of the same name come first, and first those of other files. */
export function peersOf(catalog: Catalog, id: number, shape: number[]): Row[] {
  const own = catalog.items[id]!;
  const elsewhere: number[] = [];
  const nearby: number[] = [];
  const strangers: number[] = [];
  catalog.items.forEach(({ origin, entry }, other) => {
    if (other === id || !entry || entry.error || entry.shape.length !== shape.length) return;
    if (entry.shape.some((size, axis) => size !== shape[axis])) return;
    const isNamesake = entry.name === own.entry?.name || entryName(entry) === entryName(own.entry);
    const namesakes = origin === own.origin ? nearby : elsewhere;
    const group = isNamesake ? namesakes : strangers;
    if (group.length < MAX_PEERS) group.push(other);
  });
  return [...elsewhere, ...nearby, ...strangers]
    .slice(0, MAX_PEERS)
    .map((other) => catalog.row(other));
}
