// Every tensor of the open files. The page asks only for the rows that it shows.
import { type Entry, open, type TensorFile } from "tensorproto/files";
import { product } from "../shared/geometry.js";
import type { Fault, FileSummary, Listing, Row } from "../shared/types.js";
import { faultOf, typeText, visible } from "../shared/words.js";
import { fileFacts, isLoggedScalar, placeOf, titleOf } from "./entries.js";
import type { Group } from "./groups.js";
import { Pace } from "./pace.js";

export interface Origin extends Group {
  summary: FileSummary;
  /** `null` if it could not be opened. */
  file: TensorFile | null;
}

/** An entry, or the fault that ended its file's listing. */
export type Item =
  | { origin: Origin; entry: Entry; fault?: undefined }
  | { origin: Origin; entry?: undefined; fault: Fault };

const REPORT_MS = 100;
/** The first entry to show is the best of this many, and no larger than this. */
const FIRST_CANDIDATES = 200;
const FIRST_MAX_ELEMENTS = 1 << 22;

const sizeOf = ({ sources }: Group): number => sources.reduce((sum, { size }) => sum + size, 0);

/** In a model the largest weights, in a log a curve, and otherwise whatever comes first. */
function appeal({ entry }: Item): number {
  if (!entry || entry.error) return -1;
  if (entry.record !== undefined) return Number(isLoggedScalar(entry));
  const count = product(entry.shape);
  return entry.dtype === "string" || count > FIRST_MAX_ELEMENTS ? 0 : count;
}

/** A SavedModel's weights matter more than the constants of its saving code. */
async function* variablesFirst(file: TensorFile): AsyncGenerator<Entry> {
  const others = [];
  try {
    for await (const entry of file) {
      if (entry.source === "variable") yield entry;
      else others.push(entry);
    }
  } finally {
    yield* others;
  }
}

export class Catalog {
  readonly items: Item[] = [];
  readonly #origins: Origin[] = [];
  #search = { query: "", searched: 0, ids: [] as number[] };

  /** `stop` ends the listing but leaves its entries readable; `close` ends both. */
  async list(
    groups: Group[],
    { stop, close }: Record<"stop" | "close", AbortSignal>,
    report: (listing: Listing) => void,
  ): Promise<void> {
    const total = groups.reduce((sum, group) => sum + sizeOf(group), 0);
    const pace = new Pace();
    let [before, within, reported] = [0, 0, performance.now()];
    report(this.#listing("listing", 0));
    for (const group of groups) {
      const size = sizeOf(group);
      const origin = this.#addOrigin(group);
      try {
        const onProgress = (done: number, all: number): void => void (within = (size * done) / all);
        const file = (origin.file = await open(group.sources, { signal: close, onProgress }));
        const { format, metaGraphs, tensorInfo } = file;
        Object.assign(origin.summary, { format, metaGraphs, tensorInfo, facts: fileFacts(file) });
        for await (const entry of format === "saved-model" ? variablesFirst(file) : file) {
          this.items.push({ origin, entry });
          if (!pace.isDue) continue;
          if (performance.now() - reported > REPORT_MS) {
            report(this.#listing("listing", (before + within) / total));
            reported = performance.now();
          }
          await pace.pause();
          if (stop.aborted) break;
        }
      } catch (error) {
        if (!stop.aborted) this.items.push({ origin, fault: faultOf(error) });
      }
      [before, within] = [before + size, 0];
      if (stop.aborted) break;
    }
    report(this.#listing(stop.aborted ? "stopped" : "complete", 1));
  }

  #addOrigin(group: Group): Origin {
    const name = visible(group.name);
    const summary = { name, size: sizeOf(group), format: "unreadable", metaGraphs: [], facts: [] };
    const origin = { ...group, summary, file: null };
    this.#origins.push(origin);
    return origin;
  }

  #listing(state: Listing["state"], progress: number): Listing {
    const appeals = this.items.slice(0, FIRST_CANDIDATES).map(appeal);
    const isSettled = appeals.length >= (state === "listing" ? FIRST_CANDIDATES : 1);
    return {
      files: this.#origins.map(({ summary }) => summary),
      count: this.items.length,
      first: isSettled ? appeals.indexOf(Math.max(...appeals)) : null,
      progress,
      state,
    };
  }

  row(id: number): Row {
    const { origin, entry } = this.items[id]!;
    const { name } = origin.summary;
    if (!entry) return { id, title: name, place: "", type: null };
    const title = titleOf(entry, name);
    const places = [placeOf(entry), this.#origins.length > 1 && title !== name ? name : ""];
    const place = places.filter(Boolean).join(", ");
    return { id, title, place, type: entry.error ? null : typeText(entry) };
  }

  /** The ids of the rows that contain every word of the query. */
  matches(query: string): number[] {
    if (query !== this.#search.query) this.#search = { query, searched: 0, ids: [] };
    const words = query.toLowerCase().match(/\S+/g) ?? [];
    const search = this.#search;
    for (; search.searched < this.items.length; search.searched++) {
      if (words.length === 0 || this.#contains(search.searched, words)) {
        search.ids.push(search.searched);
      }
    }
    return search.ids;
  }

  #contains(id: number, words: string[]): boolean {
    const { title, place, type } = this.row(id);
    const text = `${title} ${place} ${type ?? "unreadable"}`.toLowerCase();
    return words.every((word) => text.includes(word));
  }

  /** The first other entries of the same shape. */
  peers(id: number, shape: number[], most: number): Row[] {
    const rows = [];
    for (let other = 0; other < this.items.length && rows.length < most; other++) {
      const { entry } = this.items[other]!;
      if (other === id || !entry || entry.error || entry.shape.length !== shape.length) continue;
      if (entry.shape.every((size, axis) => size === shape[axis])) rows.push(this.row(other));
    }
    return rows;
  }

  /** More steps of a log may be on their way. */
  hasSteps(id: number): boolean {
    const { origin, entry } = this.items[id]!;
    if (!entry || !isLoggedScalar(entry)) return false;
    return origin.file?.format === "events" || this.series(id).length > 1;
  }

  /** The entries that log the same scalar as this one, by step. */
  series(id: number): Entry[] {
    const { origin, entry } = this.items[id]!;
    if (!entry || !isLoggedScalar(entry)) return [];
    // A SequenceExample's steps start again in each record.
    const isLog = origin.file?.format === "events";
    const series = [];
    for (const { origin: from, entry: other } of this.items) {
      if (from !== origin || other?.name !== entry.name || !isLoggedScalar(other)) continue;
      if (isLog || other.record === entry.record) series.push(other);
    }
    return series.sort((a, b) => a.step! - b.step!);
  }
}
