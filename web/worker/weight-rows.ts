// A model's weights as the rows of a tree, of a sorted table, or of their differences from another's.
import type { Range } from "../display/geometry.js";
import { doubtText, optimizerText, parametersText } from "../display/library.js";
import { typeText, visible } from "../display/words.js";
import type { Catalog } from "./catalog.js";
import { catalogOf } from "./openings.js";
import {
  type Against,
  type Change,
  type Finding,
  inOrder,
  type Pair,
  pairsOf,
  readSomeChanges,
  readSomeSpreads,
  type Spread,
  type Weight,
  weightsOf,
} from "./weights.js";

export type SortKey = "name" | "parameters" | "size" | "range" | "flaws";

export interface WeightQuery {
  opening: number;
  /** The position of the model among the files. */
  model: number;
  search: string;
  order:
    | { kind: "tree"; closed: string[] }
    | { kind: "table"; by: SortKey; isDescending: boolean }
    | { kind: "differences"; against: Against };
}

/** A weight, or in the tree a branch with the sums of its weights. */
export interface WeightRow {
  /** The whole name. */
  path: string;
  /** The part of it that the branches above leave. */
  name: string;
  depth: number;
  count: number;
  bytes: number;
  /** How many of its values are NaN or infinite, as far as they are read. */
  nans: number;
  infinities: number;
  isOpen?: boolean;
  id?: number;
  type?: string;
  spread?: Finding<Spread>;
  /** The same weight in the other model. */
  otherId?: number;
  /** Its name there, if that is another. */
  otherName?: string;
  change?: Finding<Change>;
}

/** The page hears of progress about this often. */
const TURN_MS = 150;
const MAX_NAMED = 4;
const MAX_NAME = 100;

const byName = new Intl.Collator("en", { numeric: true });

/** The weights that the page last asked for, which are read first. */
let inSight = new Set<number | undefined>();

const found = <T extends object>(finding: Finding<T> | undefined): T | undefined =>
  finding && !("failure" in finding) ? finding : undefined;

function rowOf(weight: Weight): WeightRow {
  const { id, entry, count, bytes, spread } = weight;
  const name = visible(weight.name);
  const { nans = 0, infinities = 0 } = found(spread) ?? {};
  const type = entry.dtype ? typeText(entry) : "";
  return { path: name, name, depth: 0, count, bytes, nans, infinities, id, type, spread };
}

function totalsOf(weights: Weight[]) {
  const totals = { count: 0, bytes: 0, nans: 0, infinities: 0 };
  for (const { count, bytes, spread } of weights) {
    totals.count += count;
    totals.bytes += bytes;
    totals.nans += found(spread)?.nans ?? 0;
    totals.infinities += found(spread)?.infinities ?? 0;
  }
  return totals;
}

/** Names branch at slashes, or at dots if that is what the model uses. */
function treeRows(weights: Weight[], closed: Set<string>): WeightRow[] {
  const having = (mark: string): number => weights.filter(({ name }) => name.includes(mark)).length;
  const separator = having(".") > having("/") ? "." : "/";
  const rows: WeightRow[] = [];
  /** A name up to and with the next separator, or "" if it has no more. */
  const branchOf = ({ name }: Weight, from: number): string =>
    name.slice(0, name.indexOf(separator, from) + 1);
  const addLevel = (members: Weight[], from: number, depth: number): void => {
    for (const [key, group] of Map.groupBy(members, (weight) => branchOf(weight, from) || weight)) {
      const first = group[0]!;
      if (typeof key !== "string" || group.length === 1) {
        rows.push({ ...rowOf(first), name: visible(first.name.slice(from)), depth });
        continue;
      }
      // A branch with only one branch in it is joined with that.
      let path = key;
      const isShared = (longer: string): boolean =>
        longer !== "" && group.every(({ name }) => name.startsWith(longer));
      while (isShared(branchOf(first, path.length))) path = branchOf(first, path.length);
      const isOpen = !closed.has(path);
      rows.push({ path, name: visible(path.slice(from, -1)), depth, isOpen, ...totalsOf(group) });
      if (isOpen) addLevel(group, path.length, depth + 1);
    }
  };
  addLevel(weights, 0, 0);
  return rows;
}

const MEASURES: Record<Exclude<SortKey, "name">, (row: WeightRow) => number> = {
  parameters: ({ count }) => count,
  size: ({ bytes }) => bytes,
  range: ({ spread }) => {
    const { min = 0, max = 0 } = found(spread) ?? {};
    return Math.max(-min, max) || 0;
  },
  flaws: ({ nans, infinities }) => nans + infinities,
};

/** Weights that cannot be compared follow the others, and those that are not yet read come last. */
function differenceRows(pairs: Pair[]): WeightRow[] {
  const sizeOf = ({ change }: Pair): number => (change ? (found(change)?.largest ?? -1) : -2);
  return pairs
    .toSorted((a, b) => sizeOf(b) - sizeOf(a) || 0)
    .map(({ weight, own, other, change }) => ({
      ...rowOf(weight),
      otherId: own && other?.id,
      otherName: other && other.name !== weight.name ? visible(other.name) : undefined,
      change,
    }));
}

function allRows(catalog: Catalog, { model, search, order }: WeightQuery): WeightRow[] {
  const matches = search.trim() === "" ? null : new Set(catalog.matches(search));
  const isKept = ({ id }: Weight): boolean => matches?.has(id) ?? true;
  if (order.kind === "differences") {
    return differenceRows(
      pairsOf(catalog, model, order.against).filter(({ weight }) => isKept(weight)),
    );
  }
  const weights = inOrder(weightsOf(catalog, model)).filter(isKept);
  if (order.kind === "tree") return treeRows(weights, new Set(order.closed));
  const rows = weights.map(rowOf);
  const sign = order.isDescending ? -1 : 1;
  if (order.by === "name") return rows.sort((a, b) => sign * byName.compare(a.path, b.path));
  const measure = MEASURES[order.by];
  return rows.sort((a, b) => sign * (measure(a) - measure(b)));
}

export async function weightRows(query: WeightQuery, { start, end }: Range) {
  const rows = allRows(await catalogOf(query.opening), query).slice(start, end);
  inSight = new Set(rows.map(({ id }) => id));
  return { start, rows };
}

/** How many rows there are, and which of them an entry is. */
export async function rankWeight(query: WeightQuery, id: number | undefined) {
  const rows = allRows(await catalogOf(query.opening), query);
  return {
    total: rows.length,
    rank: id === undefined ? -1 : rows.findIndex((row) => row.id === id),
  };
}

/** The largest finite difference, leaving out counters, which would dwarf all others. */
function scaleOf(pairs: Pair[]): number {
  const sizes = pairs.map(
    ({ weight, change }) => (weight.count > 1 ? found(change)?.largest : 0) ?? 0,
  );
  return sizes.filter(Number.isFinite).reduce((a, b) => Math.max(a, b), 0);
}

/** How the weights of two models were paired. Each side names its first few that have no partner. */
function pairingOf(pairs: Pair[]) {
  const lonely = (side: Pair[]) => ({
    count: side.length,
    names: side.slice(0, MAX_NAMED).map(({ weight }) => visible(weight.name, MAX_NAME)),
  });
  const doubts = [...Map.groupBy(pairs, ({ doubt }) => doubt)].flatMap(([doubt, open]) => {
    if (!doubt) return [];
    const own = open.filter(({ own }) => own);
    const weights = own.map(({ weight }) => weight);
    return [{ text: doubtText(doubt, weights), ...lonely(own) }];
  });
  return {
    paired: pairs.filter(({ own, other }) => own && other).length,
    doubts,
    onlyOwn: lonely(pairs.filter(({ other, doubt }) => !other && !doubt)),
    onlyOther: lonely(pairs.filter(({ own, doubt }) => !own && !doubt)),
    byPosition: pairs.filter(({ isByPosition }) => isByPosition).length,
  };
}

/** Reads for a moment, and says how far that got. The page asks again while it wants more. */
export async function surveyWeights(opening: number, model: number, against: Against | null) {
  const catalog = await catalogOf(opening);
  const weights = weightsOf(catalog, model);
  const pairs = against === null ? null : pairsOf(catalog, model, against);
  const readSome = (): Promise<boolean> =>
    pairs
      ? readSomeChanges(pairs)
      : readSomeSpreads([...weights.filter(({ id }) => inSight.has(id)), ...weights]);
  const ends = performance.now() + TURN_MS;
  let hasRead = true;
  while (hasRead && performance.now() < ends) hasRead = await readSome();
  const findings = pairs?.map(({ change }) => change) ?? weights.map(({ spread }) => spread);
  const changes = pairs?.flatMap(({ change }) => found(change) ?? []) ?? [];
  const firstWith = (kind: "nans" | "infinities"): number | undefined =>
    inOrder(weights).find(({ spread }) => found(spread)?.[kind])?.id;
  const both = against ? [...weights, ...weightsOf(catalog, against.model)] : weights;
  return {
    ...totalsOf(weights),
    ...pairingOf(pairs ?? []),
    holders: { nan: firstWith("nans"), infinity: firstWith("infinities") },
    hasOptimizer: both.some(({ isOptimizer }) => isOptimizer),
    parameters: parametersText(weights.filter(({ isOptimizer }) => !isOptimizer)),
    optimizer: optimizerText(weights),
    typeLength: both.reduce((most, { entry }) => Math.max(most, typeText(entry).length), 0),
    total: findings.length,
    read: findings.filter(Boolean).length,
    failures: findings.filter((finding) => finding && "failure" in finding).length,
    changed: changes.filter(({ mismatches }) => mismatches > 0).length,
    flawed: changes.filter(({ areBothFlawed }) => areBothFlawed).length,
    largest: scaleOf(pairs ?? []),
  };
}
