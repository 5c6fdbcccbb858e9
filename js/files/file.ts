import { distance } from "fastest-levenshtein";
import { quote, TensorProtoError } from "../errors.js";
import { checkObject, checkText } from "../runtime/check.js";
import type { TensorInfo } from "../tensor-info.js";
import type { Slice } from "../types.js";
import type { Session } from "./io/data.js";
import { someOf } from "./faults.js";
import type { Entry, EntryFilter, FileFormat, MetaGraph, ModelSpec, TensorFile } from "./types.js";

type Facts = Omit<TensorFile, "get" | "close" | typeof Symbol.asyncIterator>;

/** What the reader of each format gives. */
export interface Contents extends Partial<Facts> {
  format: FileFormat;
  /** The file may have too many entries to keep. */
  isStreamed?: boolean;
  /** Lists the entries from the start, in batches. */
  list(): AsyncIterable<Entry[]> | Iterable<Entry[]>;
}

/** Of a streamed file, so many are compared with a name that is not found. */
const MAX_NAMES = 10_000;
const MAX_COMPARED_LENGTH = 256;

function notFound(name: string, filter: EntryFilter, names: string[]): TensorProtoError {
  const wanted = name.toLowerCase().slice(-MAX_COMPARED_LENGTH);
  const farness = (other: string): number => {
    const candidate = other.toLowerCase().slice(-MAX_COMPARED_LENGTH);
    // A part of a long path is a likelier slip than a misspelling.
    const edits = distance(wanted, candidate);
    return candidate.includes(wanted) ? edits / MAX_COMPARED_LENGTH : edits;
  };
  const nearest = names
    .map((other) => ({ other, far: farness(other) }))
    .sort((a, b) => a.far - b.far)
    .slice(0, 3)
    .map(({ other }) => other);
  const hint = names.includes(name)
    ? ` with ${JSON.stringify(filter)}`
    : names.length === 0
      ? "; the file has none at all"
      : `; the nearest: ${someOf(nearest)}`;
  return new TensorProtoError("NOT_FOUND", `there is no tensor named ${quote(name)}${hint}`);
}

export class OpenFile implements TensorFile {
  readonly format: FileFormat;
  readonly syntax: TensorFile["syntax"];
  readonly compression: TensorFile["compression"];
  readonly metaGraphs: MetaGraph[];
  declare readonly modelSpec?: ModelSpec;
  declare readonly tensorInfo?: TensorInfo;
  declare readonly tensorSlice?: Slice;
  readonly #session: Session;
  readonly #contents: Contents;
  /** Filled by the first `get`, unless the file is streamed. */
  #index: Promise<{ byName: Map<string, Entry[]>; fault?: unknown }> | undefined;

  constructor(session: Session, contents: Contents) {
    this.#session = session;
    this.#contents = contents;
    this.format = contents.format;
    this.syntax = contents.syntax ?? "binary";
    this.compression = contents.compression ?? null;
    this.metaGraphs = contents.metaGraphs ?? [];
    if (contents.modelSpec) this.modelSpec = contents.modelSpec;
    if (contents.tensorInfo) this.tensorInfo = contents.tensorInfo;
    if (contents.tensorSlice) this.tensorSlice = contents.tensorSlice;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Entry> {
    this.#session.check();
    for await (const batch of this.#contents.list()) {
      for (const entry of batch) {
        this.#session.check();
        yield entry;
      }
    }
  }

  async #buildIndex(): Promise<{ byName: Map<string, Entry[]>; fault?: unknown }> {
    const byName = new Map<string, Entry[]>();
    try {
      for await (const entry of this) {
        if (!byName.get(entry.name)?.push(entry)) byName.set(entry.name, [entry]);
      }
      return { byName };
    } catch (fault) {
      // It matters only if the name is not among those before it, and may not come again.
      this.#index = undefined;
      return { byName, fault };
    }
  }

  async get(name: string, filter: EntryFilter = {}): Promise<Entry> {
    checkText(name, "a name");
    const wanted = Object.entries(checkObject(filter, "a filter"));
    const fits = (entry: Entry): boolean =>
      wanted.every(([key, value]) => value === undefined || entry[key as keyof Entry] === value);
    this.#session.check();
    if (!this.#contents.isStreamed) {
      const { byName, fault } = await (this.#index ??= this.#buildIndex());
      const entry = byName.get(name)?.find(fits);
      if (entry) return entry;
      // eslint-disable-next-line @typescript-eslint/only-throw-error -- Thrown again as it came.
      throw fault ?? notFound(name, filter, [...byName.keys()]);
    }
    const names = new Set<string>();
    for await (const entry of this) {
      if (entry.name === name && fits(entry)) return entry;
      if (entry.name === name || names.size < MAX_NAMES) names.add(entry.name);
    }
    throw notFound(name, filter, [...names]);
  }

  close(): Promise<void> {
    this.#session.isClosed = true;
    this.#index = undefined;
    return Promise.resolve();
  }
}
