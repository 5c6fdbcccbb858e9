// Every tensor of one input. The page asks only for the rows that it shows.
import type { ByteSource, Entry, FileGroup } from "tensorproto/files";
import { product } from "../shared/geometry.js";
import type { Fault, Label, Listing, OverviewName, Row } from "../shared/types.js";
import { faultOf, typeText } from "../shared/words.js";
import { isLoggedScalar, nameOf, placeOf, titleOf } from "./entries.js";
import { isLogName, Origin } from "./origin.js";
import { Pace, urgentWork } from "./pace.js";
import { matcherOf } from "./search.js";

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
const MAX_PEERS = 200;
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
  readonly #report: Report;
  /** Whether its files may still be being written. */
  readonly #isLive: boolean;
  readonly #resumption: Resumption;
  readonly #closing = new AbortController();
  readonly #catchingUp = Promise.withResolvers<void>();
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
    this.#catchingUp.resolve();
    this.#growth.resolve();
  }

  async list(groups: FileGroup<ByteSource>[]): Promise<void> {
    if (this.#state === "stopped") return;
    for (const group of groups) this.origins.push(new Origin(group));
    this.#announce();
    // The kinds of all the files decide what is shown first.
    for (const origin of this.origins) {
      if (this.#state === "listing") await origin.open(this.closed);
      if (this.#pace.isDue) await this.#pause();
    }
    this.#areAllOpen = true;
    for (const origin of this.origins) await this.#listOrigin(origin);
    if (this.#state === "listing") this.#state = "complete";
    this.#catchingUp.resolve();
    this.#announce();
    // Reports travel apart from answers, and the page must not hear of the end before the last.
    await this.#delivery;
  }

  /** Adds the entries of logs that are new or longer. Those that it has keep their ids. */
  async grow(logs: ByteSource[]): Promise<void> {
    this.#hasGrown = true;
    for (const source of logs) {
      const known = this.origins.find(({ sources }) => sources[0]!.name === source.name);
      const origin =
        known ?? new Origin({ name: source.name, files: [source], extras: [], isDefault: false });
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
      const mayGoOn = this.#isLive && fault.code === "TRUNCATED" && isLogName(origin.summary.name);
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

  #hasLabel(id: number, { title, place }: Label): boolean {
    const row = this.row(id);
    const { entry } = this.items[id]!;
    // A label that was made while there was only one file does not name it.
    return row.title === title && (row.place === place || (!!entry && placeOf(entry) === place));
  }

  label(id: number): Label {
    const { title, place } = this.row(id);
    const { entry } = this.items[id]!;
    let twins = 0;
    for (let earlier = 0; earlier < id; earlier++) {
      const other = this.items[earlier]!.entry;
      // Making a row is slow, so the entries themselves rule out nearly all.
      if (nameOf(other) !== nameOf(entry) || other?.step !== entry?.step) continue;
      if (entry?.wallTime === undefined && other?.record !== entry?.record) continue;
      if (this.#hasLabel(earlier, { title, place })) twins++;
    }
    return { title, place, twins };
  }

  findLabel(label: Label): Promise<number | null> {
    let seen = 0;
    return this.find((_, id) => {
      if (this.#hasLabel(id, label)) seen++;
      return seen > (label.twins ?? 0);
    });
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

  /** Other entries of a shape. Those of the same name come first, and first those of other files. */
  peers(id: number, shape: number[]): Row[] {
    const own = this.items[id]!;
    const elsewhere: number[] = [];
    const nearby: number[] = [];
    const strangers: number[] = [];
    this.items.forEach(({ origin, entry }, other) => {
      if (other === id || !entry || entry.error || entry.shape.length !== shape.length) return;
      if (entry.shape.some((size, axis) => size !== shape[axis])) return;
      const isNamesake = entry.name === own.entry?.name || nameOf(entry) === nameOf(own.entry);
      const namesakes = origin === own.origin ? nearby : elsewhere;
      const group = isNamesake ? namesakes : strangers;
      if (group.length < MAX_PEERS) group.push(other);
    });
    return [...elsewhere, ...nearby, ...strangers]
      .slice(0, MAX_PEERS)
      .map((other) => this.row(other));
  }

  /** It is the same for every step of a scalar, and `null` for any other entry. */
  seriesName(id: number): string | null {
    const { origin, entry } = this.items[id]!;
    if (!entry || !isLoggedScalar(entry)) return null;
    // More steps of a log may be on their way.
    if (!origin.isLog && this.series(id).length < 2) return null;
    return [this.origins.indexOf(origin), origin.isLog || entry.record, entry.name].join();
  }

  /** The ids of the entries that log the same scalar as this one, by step. */
  series(id: number): number[] {
    const { origin, entry } = this.items[id]!;
    const isMember = (other: number): boolean => {
      const found = this.items[other]!.entry;
      if (!found || found.name !== entry?.name || !isLoggedScalar(found)) return false;
      // A SequenceExample's steps start again in each record.
      return origin.isLog || found.record === entry.record;
    };
    const stepOf = (member: number): number => this.items[member]!.entry!.step!;
    return origin.ids.filter(isMember).sort((a, b) => stepOf(a) - stepOf(b));
  }
}
