// Matches the entries of two files.
import type { Entry } from "../files/index.js";

export type Pair = [a: Entry, b: Entry] | [a: Entry, b: undefined] | [a: undefined, b: Entry];

function keyOf(entry: Entry): string {
  // Two runs log the same step in different records.
  const record = entry.wallTime === undefined ? entry.record : undefined;
  const { name, step, index, metaGraph, signature } = entry;
  return JSON.stringify([name, record, step, index, metaGraph, entry.function, signature]);
}

/** Entries that wait for their partner, first come first served. */
class Waiting {
  readonly #byKey = new Map<string, Entry[]>();

  add(key: string, entry: Entry): void {
    const queue = this.#byKey.get(key);
    if (queue) queue.push(entry);
    else this.#byKey.set(key, [entry]);
  }

  take(key: string): Entry | undefined {
    const queue = this.#byKey.get(key);
    if (queue?.length === 1) this.#byKey.delete(key);
    return queue?.shift();
  }

  rest(): Entry[] {
    return [...this.#byKey.values()].flat();
  }
}

/** Lists both files in step, so that little is held if their orders agree. */
export async function* pairs(
  first: AsyncIterator<Entry>,
  second: AsyncIterator<Entry>,
): AsyncGenerator<Pair> {
  const sides = [first, second].map((entries) => ({
    entries,
    waiting: new Waiting(),
    isDone: false,
  }));
  const [a, b] = sides as [(typeof sides)[0], (typeof sides)[0]];
  while (!a.isDone || !b.isDone) {
    for (const [side, other] of [
      [a, b],
      [b, a],
    ] as const) {
      const next = await side.entries.next();
      side.isDone = next.done === true;
      if (next.done) continue;
      const [entry, key] = [next.value, keyOf(next.value)];
      const partner = other.waiting.take(key);
      if (partner || other.isDone) yield side === a ? [entry, partner] : [partner, entry];
      else side.waiting.add(key, entry);
    }
  }
  for (const entry of a.waiting.rest()) yield [entry, undefined];
  for (const entry of b.waiting.rest()) yield [undefined, entry];
}
