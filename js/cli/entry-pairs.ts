// Matches the entries of two files by their keys and places. `pairWeights` matches two models.
import type { Entry } from "../entry/files.js";

export type Pair = [a: Entry, b: Entry] | [a: Entry, b: undefined] | [a: undefined, b: Entry];

/** TensorFlow ends a function's name with a number that counts up as the program runs. */
const TRACE_COUNTER = /_(\d+)$/;

const counterOf = (entry: Entry): number =>
  Number(TRACE_COUNTER.exec(entry.function ?? "")?.[1] ?? 0);

/** Functions of one name then meet their partners in the order in which they were traced. */
export const inTraceOrder = (entries: Entry[]): Entry[] =>
  entries.toSorted((a, b) => counterOf(a) - counterOf(b));

/** Keras 3 numbers the variables under this key in an order that changes from one run to the next. */
export const isUnordered = ({ name }: Entry): boolean => name.startsWith("_all_variables/");

function keyOf(entry: Entry, home: string | undefined): string {
  const name = isUnordered(entry) ? [entry.aliases ?? entry.name] : entry.name;
  const { source, step, index, metaGraph, signature } = entry;
  const file = entry.file === home ? undefined : entry.file;
  // Two runs log the same step in different records, of files that are named for their time.
  const isLogged = entry.wallTime !== undefined;
  const where = isLogged ? (entry.file?.replace(/[^/]*$/, "") ?? "") : [file, entry.record];
  // A logged call may have an input and an output of one name.
  const isOutput = entry.record !== undefined && source === "output";
  const within = entry.function?.replace(TRACE_COUNTER, "");
  return JSON.stringify([name, where, step, index, metaGraph, within, signature, isOutput]);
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

/**
 * Lists both files in step, so that little is held if their orders agree. `homes` names a file of
 * each folder that is the other's partner, whatever they are called.
 */
export async function* pairs(
  first: AsyncIterator<Entry> | Iterator<Entry>,
  second: AsyncIterator<Entry> | Iterator<Entry>,
  homes: (string | undefined)[] = [],
): AsyncGenerator<Pair> {
  const sides = [first, second].map((entries, side) => ({
    home: homes[side],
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
      const [entry, key] = [next.value, keyOf(next.value, side.home)];
      const partner = other.waiting.take(key);
      if (partner || other.isDone) yield side === a ? [entry, partner] : [partner, entry];
      else side.waiting.add(key, entry);
    }
  }
  for (const entry of a.waiting.rest()) yield [entry, undefined];
  for (const entry of b.waiting.rest()) yield [undefined, entry];
}
