// Reads a model's large tensors one ahead of their use, into two buffers that take turns. New memory
// would cost more than the reading does.
import type { Entry } from "../entry/files.js";
import type { Tensor } from "../entry/index.js";
import { byteCount } from "../present/entries.js";

/** A smaller tensor is read in less time than it takes to hand the read to another thread. */
const MIN_BYTES = 1 << 16;
/** Two larger tensors are not in memory at once. */
const MAX_BYTES = 1 << 28;

type Read = (entry: Entry, reuse: ArrayBuffer) => Promise<Tensor>;

interface Started {
  tensor: Promise<Tensor>;
  buffer: ArrayBuffer;
}

/** A record's bytes are at hand only while the listing is there, so it is never read early. */
function isWorthReadingAhead(entry: Entry): boolean {
  const size = byteCount(entry) ?? 0;
  return entry.record === undefined && size >= MIN_BYTES && size <= MAX_BYTES;
}

export class ReadAhead {
  readonly #read: Read;
  readonly #started = new Map<Entry, Started>();
  readonly #spare: ArrayBuffer[] = [];

  constructor(read: Read) {
    this.#read = read;
  }

  /** Gives whether it has started. The entry must then be passed to `use`, which keeps no tensor. */
  start(entry: Entry): boolean {
    if (!isWorthReadingAhead(entry) || this.#started.has(entry)) return false;
    const size = byteCount(entry) as number;
    const spare = this.#spare.pop();
    const buffer = spare && spare.byteLength >= size ? spare : new ArrayBuffer(size);
    const tensor = this.#read(entry, buffer);
    // A failure comes out of `use`.
    tensor.catch(() => undefined);
    this.#started.set(entry, { tensor, buffer });
    return true;
  }

  has(entry: Entry): boolean {
    return this.#started.has(entry);
  }

  async use<Result>(entry: Entry, use: (tensor: Tensor) => Promise<Result>): Promise<Result> {
    const { tensor, buffer } = this.#started.get(entry) as Started;
    this.#started.delete(entry);
    try {
      return await use(await tensor);
    } finally {
      this.#spare.push(buffer);
    }
  }
}

/** Gives the items in order. One for which `start` gives true comes after the next is started. */
export async function* oneAhead<Item>(
  items: AsyncIterable<Item>,
  start: (item: Item) => boolean,
): AsyncGenerator<Item> {
  const held: Item[] = [];
  try {
    for await (const item of items) {
      const isStarted = start(item);
      held.push(item);
      while (held.length > (isStarted ? 1 : 0)) yield held.shift() as Item;
    }
  } catch (error) {
    yield* held;
    throw error;
  }
  yield* held;
}
