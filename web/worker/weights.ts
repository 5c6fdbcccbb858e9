// A model's weights, and what reading each of them finds.
import { compare, dtypeInfo, stats, type Tensor } from "tensorproto";
import {
  pairWeights,
  type WeightPairing,
  type Weight as StoredWeight,
  weightsOf as pickWeights,
} from "tensorproto/files";
import { product } from "../display/geometry.js";
import { inOrderOfModel } from "../display/library.js";
import { faultOf } from "../display/words.js";
import type { Catalog } from "./catalog.js";
import { isNumeric } from "./elements.js";
import { readValues } from "./entries.js";
import type { Origin } from "./origin.js";

export type PairingDoubt = WeightPairing["doubts"][number];

export interface Spread {
  min: number;
  max: number;
  nans: number;
  infinities: number;
  /** The counts of a small histogram. */
  bars: number[];
}

export interface Change {
  /** The largest difference of two elements, which is infinite where only one is finite. */
  largest: number;
  mismatches: number;
  /** Both weights hold NaN or an infinity. Such values match, so no mismatch shows them. */
  areBothFlawed: boolean;
}

/** What was read, or why it could not be. */
export type Finding<T> = T | { failure: string };

export interface Weight extends StoredWeight {
  id: number;
  count: number;
  bytes: number;
  spread?: Finding<Spread>;
}

/** The same weight in two models, either of which may lack it. */
export interface Pair {
  /** The one that stands for both. */
  weight: Weight;
  own?: Weight;
  other?: Weight;
  /** Their names differ, and they were paired by the order of the layers. */
  isByPosition?: boolean;
  /** Why it has no partner, although the other model has weights that would fit. */
  doubt?: PairingDoubt;
  change?: Finding<Change>;
}

const BARS = 24;
/** Weights are read side by side, up to this many or this size, since each read waits on a request. */
const BATCH_WEIGHTS = 64;
const BATCH_BYTES = 1 << 24;

const weightsByOrigin = new WeakMap<Origin, Weight[]>();
const pairsByWeights = new WeakMap<
  Weight[],
  { others: Weight[]; byPosition: boolean; pairs: Pair[] }
>();

/** There are none until the whole model is listed. */
export function weightsOf(catalog: Catalog, model: number): Weight[] {
  const origin = catalog.origins[model]!;
  if (!origin.summary.isListed) return [];
  if (!weightsByOrigin.has(origin)) {
    const ids = new Map(origin.ids.map((id) => [catalog.items[id]!.entry, id]));
    const entries = [...ids.keys()].filter((entry) => entry !== undefined);
    const weights = pickWeights(entries, { onWarning: origin.warn }).map((weight) => {
      const { dtype, shape } = weight.entry;
      const [count, width] = [product(shape), dtype && dtypeInfo(dtype).bytesPerElement];
      return Object.assign(weight, {
        id: ids.get(weight.entry)!,
        count,
        bytes: count * (width ?? 0),
      });
    });
    weightsByOrigin.set(origin, weights);
  }
  return weightsByOrigin.get(origin)!;
}

const byName = new Intl.Collator("en", { numeric: true });
const orderedWeights = new WeakMap<Weight[], Weight[]>();

/** The weights in their model's order, as far as the file records it. An optimizer's state comes last. */
export function inOrder(weights: Weight[]): Weight[] {
  if (!orderedWeights.has(weights)) {
    const ordered = [false, true].flatMap((ofOptimizer) => {
      const part = weights.filter(({ isOptimizer = false }) => isOptimizer === ofOptimizer);
      // A file that sorts its keys as text has layer 10 before layer 2.
      const isSorted = part.every(
        ({ entry }, at) => entry.name >= (part[at - 1]?.entry.name ?? ""),
      );
      if (isSorted) part.sort((a, b) => byName.compare(a.entry.name, b.entry.name));
      return inOrderOfModel(part) as Weight[];
    });
    orderedWeights.set(weights, ordered);
  }
  return orderedWeights.get(weights)!;
}

function pair(own: Weight[], others: Weight[], options: { byPosition: boolean }): Pair[] {
  const { pairs, byPosition, onlyA, onlyB, doubts } = pairWeights(own, others, options);
  const doubted = new Map(
    doubts.flatMap((doubt) => [...doubt.a, ...doubt.b].map((weight) => [weight, doubt])),
  );
  const positional = new Set(byPosition.map(([weight]) => weight));
  // The library hands back the very objects that it was given.
  return [
    ...(pairs as [Weight, Weight][]).map(([weight, other]) => ({
      weight,
      own: weight,
      other,
      isByPosition: positional.has(weight),
    })),
    ...(onlyA as Weight[]).map((weight) => ({ weight, own: weight, doubt: doubted.get(weight) })),
    ...(onlyB as Weight[]).map((weight) => ({ weight, other: weight, doubt: doubted.get(weight) })),
  ];
}

/** What a model is compared with. */
export interface Against {
  /** The position of the other model among the files. */
  model: number;
  hasOptimizer: boolean;
  /** Weights that would stay unpaired are paired in their order. */
  byPosition: boolean;
}

export function pairsOf(catalog: Catalog, model: number, against: Against): Pair[] {
  const [own, others] = [weightsOf(catalog, model), weightsOf(catalog, against.model)];
  if (![model, against.model].every((index) => catalog.origins[index]!.summary.isListed)) return [];
  const [known, { byPosition }] = [pairsByWeights.get(own), against];
  if (known?.others !== others || known.byPosition !== byPosition) {
    pairsByWeights.set(own, { others, byPosition, pairs: pair(own, others, { byPosition }) });
  }
  const { pairs } = pairsByWeights.get(own)!;
  return pairs.filter(({ weight }) => against.hasOptimizer || !weight.isOptimizer);
}

const finding = <T>(work: Promise<T>): Promise<Finding<T>> =>
  work.catch((error: unknown) => ({ failure: faultOf(error).message }));

async function spreadOf({ entry }: Weight): Promise<Spread> {
  const tensor = await readValues(entry);
  if (!isNumeric(tensor)) return { min: NaN, max: NaN, nans: 0, infinities: 0, bars: [] };
  const { min, max, nans, infinities, histogram } = stats(tensor, { bins: BARS });
  return { min, max, nans, infinities, bars: histogram.counts };
}

function isFlawed(tensor: Tensor): boolean {
  if (!isNumeric(tensor)) return false;
  const { nans, infinities } = stats(tensor, { bins: 0 });
  return nans + infinities > 0;
}

async function changeOf({ own, other, doubt }: Pair): Promise<Change> {
  if (doubt) throw new Error(own ? "Not paired" : "Not paired (other)");
  if (!own || !other) throw new Error(own ? "Only in this one" : "Only in the other");
  const [a, b] = [await readValues(own.entry), await readValues(other.entry)];
  const { maxError, mismatches } = compare(a, b);
  return { largest: maxError, mismatches, areBothFlawed: isFlawed(a) && isFlawed(b) };
}

function nextBatch<T>(unread: T[], bytesOf: (item: T) => number): T[] {
  const batch = [];
  let bytes = 0;
  for (const item of unread.slice(0, BATCH_WEIGHTS)) {
    bytes += bytesOf(item);
    if (batch.length > 0 && bytes > BATCH_BYTES) break;
    batch.push(item);
  }
  return batch;
}

/** Reads the first few weights that are still unread, and tells whether there were any. */
export async function readSomeSpreads(weights: Weight[]): Promise<boolean> {
  const unread = new Set(weights.filter(({ spread }) => !spread));
  const batch = nextBatch([...unread], ({ bytes }) => bytes);
  await Promise.all(batch.map(async (weight) => (weight.spread = await finding(spreadOf(weight)))));
  return batch.length > 0;
}

export async function readSomeChanges(pairs: Pair[]): Promise<boolean> {
  const unread = pairs.filter(({ change }) => !change);
  const batch = nextBatch(unread, ({ weight }) => weight.bytes);
  await Promise.all(batch.map(async (pair) => (pair.change = await finding(changeOf(pair)))));
  return batch.length > 0;
}
