// Finds entries by name. It lists no further than it must, and remembers what it has passed.
import { distance } from "fastest-levenshtein";
import { quote, TensorProtoError } from "../base/errors.js";
import { isCopyOf, otherNames } from "./listing/names.js";
import type { Entry, EntryFilter } from "./listing/types.js";
import { someOf } from "../io/faults.js";
import { Turns } from "../io/turns.js";

/** Past this many entries of a streamed file, only those of names that were asked for are kept. */
const MAX_KEPT = 1 << 18;
/** Of one name, no more than this many are kept. Later ones are listed again each time. */
const MAX_KEPT_OF_NAME = 1 << 21;
const MAX_COMPARED_NAMES = 100_000;
const MAX_COMPARED_LENGTH = 256;

type Wanted = [key: keyof EntryFilter, value: unknown][];

const fits = (entry: Entry, wanted: Wanted): boolean =>
  wanted.every(([key, value]) => entry[key] === value);

/** The entries of one name, with an index for each set of keys that they have been filtered by. */
class Namesakes {
  readonly entries: Entry[] = [];
  readonly #indexes = new Map<string, { first: Map<string, Entry>; covered: number }>();

  find(wanted: Wanted): Entry | undefined {
    if (wanted.length === 0) return this.entries[0];
    const keys = wanted.map(([key]) => key);
    const index = this.#indexes.get(String(keys)) ?? {
      first: new Map<string, Entry>(),
      covered: 0,
    };
    this.#indexes.set(String(keys), index);
    for (; index.covered < this.entries.length; index.covered++) {
      const entry = this.entries[index.covered] as Entry;
      const values = JSON.stringify(keys.map((key) => entry[key]));
      if (!index.first.has(values)) index.first.set(values, entry);
    }
    const found = index.first.get(JSON.stringify(wanted.map(([, value]) => value ?? [])));
    return found && fits(found, wanted) ? found : undefined;
  }
}

function nearest(name: string, names: string[]): string[] {
  const wanted = name.toLowerCase().slice(-MAX_COMPARED_LENGTH);
  const farness = (other: string): number => {
    const candidate = other.toLowerCase().slice(-MAX_COMPARED_LENGTH);
    // A part of a long path is a likelier slip than a misspelling.
    const edits = distance(wanted, candidate);
    return candidate.includes(wanted) ? edits / MAX_COMPARED_LENGTH : edits;
  };
  return names
    .map((other) => ({ other, far: farness(other) }))
    .sort((a, b) => a.far - b.far)
    .slice(0, 3)
    .map(({ other }) => other);
}

/** One pass over a file's entries. */
class Pass {
  readonly byName = new Map<string, Namesakes>();
  readonly byAlias = new Map<string, Entry[]>();
  /** Entries have been passed without being kept. */
  hasGaps = false;
  isDone = false;
  fault: { error: unknown } | undefined;
  #kept = 0;

  constructor(
    readonly batches: AsyncGenerator<Entry[]>,
    readonly asked: Set<string>,
    readonly limit: number,
  ) {}

  async advance(): Promise<void> {
    try {
      const next = await this.batches.next();
      if (next.done) this.isDone = true;
      else for (const entry of next.value) this.#keep(entry);
    } catch (error) {
      this.isDone = true;
      this.fault = { error };
    }
  }

  #keep(entry: Entry): void {
    const isKept = this.#kept++ < this.limit || this.asked.has(entry.name);
    this.hasGaps ||= !isKept;
    if (isKept) {
      const namesakes = this.byName.get(entry.name) ?? new Namesakes();
      this.byName.set(entry.name, namesakes);
      if (namesakes.entries.length < MAX_KEPT_OF_NAME) namesakes.entries.push(entry);
    }
    for (const alias of otherNames(entry)) {
      if (!this.byAlias.get(alias)?.push(entry)) this.byAlias.set(alias, [entry]);
    }
  }
}

export class Lookup {
  readonly #turns = new Turns(1);
  readonly #asked = new Set<string>();
  #pass: Pass | undefined;

  constructor(
    readonly list: () => AsyncGenerator<Entry[]>,
    readonly isStreamed: boolean,
  ) {}

  get(name: string, filter: EntryFilter): Promise<Entry> {
    return this.#turns.take(() => this.#find(name, filter));
  }

  /** Lets go of the entries, and of the listing if it is under way. */
  async reset(): Promise<void> {
    const pass = this.#pass;
    this.#pass = undefined;
    await pass?.batches.return(undefined);
  }

  async #find(name: string, filter: EntryFilter): Promise<Entry> {
    const wanted = Object.entries(filter).filter(([, value]) => value !== undefined) as Wanted;
    if (this.#pass?.hasGaps && !this.#asked.has(name)) await this.reset();
    this.#asked.add(name);
    const pass = (this.#pass ??= new Pass(
      this.list(),
      this.#asked,
      this.isStreamed ? MAX_KEPT : Infinity,
    ));
    for (;;) {
      const found = pass.byName.get(name)?.find(wanted);
      if (found) return found;
      if (pass.isDone) break;
      await pass.advance();
    }
    const isFull = pass.byName.get(name)?.entries.length === MAX_KEPT_OF_NAME;
    const found = isFull ? await this.#scan(name, wanted) : byAlias(pass, name, wanted);
    if (found) return found;
    if (!pass.fault) throw notFound(pass, name, filter);
    // The fault may not come again.
    await this.reset();
    throw pass.fault.error;
  }

  async #scan(name: string, wanted: Wanted): Promise<Entry | undefined> {
    for await (const batch of this.list()) {
      const found = batch.find((entry) => entry.name === name && fits(entry, wanted));
      if (found) return found;
    }
    return undefined;
  }
}

function byAlias(pass: Pass, name: string, wanted: Wanted): Entry | undefined {
  const fitting = (pass.byAlias.get(name) ?? []).filter((entry) => fits(entry, wanted));
  const distinct = fitting.filter(
    (entry) => entry.copyOf === undefined || !fitting.some((other) => isCopyOf(entry, other)),
  );
  const keys = [...new Set(distinct.map((entry) => entry.name))];
  if (keys.length <= 1) return distinct[0];
  throw new TensorProtoError(
    "INVALID_ARGUMENT",
    `the name ${quote(name)} fits ${keys.length} different tensors; choose one of ${someOf(keys)}`,
  );
}

function notFound({ byName, byAlias }: Pass, name: string, filter: EntryFilter): TensorProtoError {
  const names = [...new Set([...byName.keys(), ...byAlias.keys()])];
  const hint = names.includes(name)
    ? ` with ${JSON.stringify(filter)}`
    : names.length === 0
      ? "; the file has none at all"
      : `; the nearest: ${someOf(nearest(name, names.slice(0, MAX_COMPARED_NAMES)))}`;
  return new TensorProtoError("NOT_FOUND", `there is no tensor named ${quote(name)}${hint}`);
}
