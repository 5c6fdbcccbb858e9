// Every tensor of one input. The page asks only for the rows that it shows.
import type { Entry } from "tensorproto/files";
import { product } from "../display/geometry.js";
import { isLogFile } from "../display/library.js";
import type { Fault, FileChange, Listing, OverviewName, Row } from "../display/types.js";
import { faultOf, typeText } from "../display/words.js";
import { isLoggedScalar, placeOf, titleOf } from "./entries.js";
import { type Grouping, partsThatOpen } from "./grouping.js";
import { Origin } from "./origin.js";
import { Pace, urgentWork } from "./pace.js";
import { matcherOf } from "../display/search.js";
import type { Source } from "./sources.js";

/** An entry, or the fault that ended its file's listing. */
export type Item =
  | { origin: Origin; entry: Entry; fault?: undefined }
  | { origin: Origin; entry?: undefined; fault: Fault };

/** How far an earlier worker had listed the same input, and whether it had stopped there. */
export interface Resumption {
  count: number;
  stops: boolean;
}

export type Report = (listing: Listing) => unknown;

const REPORT_MS = 100;
/** The first entry to show is the best of this many, and no larger than this. */
const FIRST_CANDIDATES = 200;
const FIRST_MAX_ELEMENTS = 1 << 22;
/** More entries would exhaust the memory. The table of records does not depend on them. */
const MAX_FEATURES = 2_000_000;
/** Of those that the files have, the first is shown first. */
const OVERVIEWS: OverviewName[] = ["Runs", "Weights", "Records"];

/** In a graph the largest constant, and otherwise whatever comes first. */
function appeal({ entry }: Item): number {
  if (!entry || entry.error) return -1;
  if (entry.record !== undefined) return Number(isLoggedScalar(entry));
  const count = product(entry.shape);
  return entry.dtype === "string" || count > FIRST_MAX_ELEMENTS ? 0 : count;
}

export class Catalog {
  readonly items: Item[] = [];
  readonly origins: Origin[] = [];
  /** How the input's files were sorted when it was opened. */
  grouping: Grouping = { top: "", origins: [], companions: [], names: new Set(), warnings: [] };
  readonly changes = new Map<string, FileChange>();
  readonly #report: Report;
  /** Whether its files may still be being written. */
  readonly #isLive: boolean;
  readonly #resumption: Resumption;
  readonly #closing = new AbortController();
  readonly #catchingUp = Promise.withResolvers<void>();
  readonly #opening = Promise.withResolvers<void>();
  readonly #pace = new Pace();
  #state: Listing["state"] = "listing";
  #areAllOpen = false;
  #hasGrown = false;
  #isFull = false;
  #reported = 0;
  /** Settles once the page has the latest report. */
  #delivery: unknown;
  #growth = Promise.withResolvers<void>();
  #search = { query: "", searched: 0, ids: [] as number[] };

  constructor(report: Report, isLive: boolean, resumption = { count: 0, stops: false }) {
    this.#report = report;
    this.#isLive = isLive;
    this.#resumption = resumption;
  }

  /** Resolves once it knows every entry that the page may name. */
  get caughtUp(): Promise<void> {
    return this.#catchingUp.promise;
  }

  /** Resolves once the kind of every file is known. */
  get allOpen(): Promise<void> {
    return this.#opening.promise;
  }

  get closed(): AbortSignal {
    return this.#closing.signal;
  }

  /** Ends the listing, and leaves its entries readable. */
  stop(): void {
    if (this.#state === "listing") this.#state = "stopped";
  }

  close(): void {
    this.stop();
    this.#closing.abort();
    this.#opening.resolve();
    this.#catchingUp.resolve();
    this.#growth.resolve();
  }

  /** Gives notice of something that is about no one file. */
  warn(message: string): void {
    this.grouping.warnings.push(message);
    this.#announce();
  }

  noteChange(name: string, change: FileChange): void {
    if (this.changes.get(name) === change) return;
    this.changes.set(name, change);
    this.#announce();
  }

  async list(grouping: Grouping): Promise<void> {
    if (this.#state === "stopped") return;
    this.grouping = grouping;
    for (const origin of grouping.origins) this.origins.push(origin);
    this.#announce();
    // The kinds of all the files decide what is shown first.
    for (const origin of this.origins) {
      if (this.#state !== "listing") break;
      await origin.open(this.closed);
      if (!origin.file) this.origins.push(...(await partsThatOpen(origin, grouping.top)));
      if (this.#pace.isDue) await this.#pause();
    }
    this.#areAllOpen = true;
    this.#opening.resolve();
    for (const origin of this.origins) await this.#listOrigin(origin);
    if (this.#state === "listing") this.#state = "complete";
    this.#catchingUp.resolve();
    this.#announce();
    // Reports travel apart from answers, and the page must not hear of the end before the last.
    await this.#delivery;
  }

  /** Adds the entries of logs that are new or longer. Those that it has keep their ids. */
  async grow(logs: Source[]): Promise<void> {
    this.#hasGrown = true;
    for (const source of logs) {
      const known = this.origins.find(({ sources }) => sources[0]!.name === source.name);
      const group = { name: source.name, files: [source], extras: [], isDefault: false };
      const origin = known ?? new Origin(group, this.grouping);
      if (known) known.lengthen(source);
      else this.origins.push(origin);
      await origin.open(this.closed);
      await this.#listOrigin(origin);
    }
    this.#announce();
  }

  async #listOrigin(origin: Origin): Promise<void> {
    const isStopped = (): boolean => this.#state === "stopped";
    try {
      if (isStopped()) return;
      for await (const entry of origin.newEntries()) {
        if (origin.summary.overview === "Records" && this.items.length >= MAX_FEATURES) {
          this.#isFull = true;
          break;
        }
        this.#add({ origin, entry });
        if (this.#pace.isDue) await this.#pause();
        if (isStopped()) break;
      }
    } catch (error) {
      const fault = faultOf(error);
      const mayGoOn = this.#isLive && fault.code === "TRUNCATED" && isLogFile(origin.summary.name);
      if (mayGoOn) origin.noteUnfinished();
      else if (!isStopped()) this.#add({ origin, fault });
    } finally {
      origin.summary.isListed = true;
    }
  }

  #add(item: Item): void {
    item.origin.note(item, this.items.length);
    this.items.push(item);
    if (this.items.length === this.#resumption.count && this.#resumption.stops) this.stop();
  }

  async #pause(): Promise<void> {
    if (performance.now() - this.#reported > REPORT_MS) this.#announce();
    await urgentWork();
    await this.#pace.pause();
  }

  #announce(): void {
    this.#reported = performance.now();
    this.#growth.resolve();
    this.#growth = Promise.withResolvers();
    if (this.items.length < this.#resumption.count) return;
    this.#catchingUp.resolve();
    const files = this.origins.map(({ summary }) => summary);
    const overviews = OVERVIEWS.filter((name) => files.some(({ overview }) => overview === name));
    const first = this.#areAllOpen ? (overviews[0] ?? this.#firstEntry()) : null;
    if (files.some(({ metaGraphs }) => metaGraphs.length > 0)) overviews.push("Signatures");
    const done = this.origins.reduce((sum, { bytesListed }) => sum + bytesListed, 0);
    const progress = done / files.reduce((sum, { size }) => sum + size, 0);
    this.#delivery = this.#report({
      files,
      warnings: this.grouping.warnings,
      changes: this.changes,
      count: this.items.length,
      overviews,
      first,
      progress,
      state: this.#state,
      hasGrown: this.#hasGrown,
      isFull: this.#isFull,
    });
  }

  #firstEntry(): number | null {
    const appeals = this.items.slice(0, FIRST_CANDIDATES).map(appeal);
    const isSettled = appeals.length >= (this.#state === "listing" ? FIRST_CANDIDATES : 1);
    return isSettled ? appeals.indexOf(Math.max(...appeals)) : null;
  }

  /** The id of the first item that passes, for which it waits while the listing goes on. */
  async find(passes: (item: Item, id: number) => boolean): Promise<number | null> {
    for (let id = 0; ; await this.#growth.promise) {
      for (; id < this.items.length; id++) if (passes(this.items[id]!, id)) return id;
      if (this.#state !== "listing") return null;
    }
  }

  row(id: number): Row {
    const { origin, entry } = this.items[id]!;
    const { name } = origin.summary;
    if (!entry) return { id, title: name, place: "", type: null };
    const title = titleOf(entry, name);
    const places = [placeOf(entry), this.origins.length > 1 && title !== name ? name : ""];
    const place = places.filter(Boolean).join(", ");
    return { id, title, place, type: entry.error ? null : typeText(entry) };
  }

  /** The ids of the rows that a search keeps. */
  matches(query: string): number[] {
    if (query !== this.#search.query) this.#search = { query, searched: 0, ids: [] };
    const [search, isMatch] = [this.#search, matcherOf(query)];
    const row = (): Row => this.row(search.searched);
    for (; search.searched < this.items.length; search.searched++) {
      if (isMatch(this.items[search.searched]!.entry, row)) search.ids.push(search.searched);
    }
    return search.ids;
  }
}
