// A model's weights, and what reading each of them finds.
import { compare, dtypeInfo, stats } from "tensorproto";
import {
  pairWeights,
  type Weight as StoredWeight,
  weightsOf as pickWeights,
} from "tensorproto/files";
import { product } from "../display/geometry.js";
import { faultOf } from "../display/words.js";
import type { Catalog } from "./catalog.js";
import { isNumeric } from "./elements.js";
import { readValues } from "./entries.js";
import type { Origin } from "./origin.js";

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
  change?: Finding<Change>;
}

const BARS = 24;
/** Weights are read side by side, up to this many or this size, since each read waits on a request. */
const BATCH_WEIGHTS = 64;
const BATCH_BYTES = 1 << 24;

const weightsByOrigin = new WeakMap<Origin, Weight[]>();
const pairsByWeights = new WeakMap<Weight[], { others: Weight[]; pairs: Pair[] }>();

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

function pair(own: Weight[], others: Weight[]): Pair[] {
  const { pairs, byPosition, onlyA, onlyB } = pairWeights(own, others);
  const positional = new Set(byPosition.map(([weight]) => weight));
  // The library hands back the very objects that it was given.
  return [
    ...(pairs as [Weight, Weight][]).map(([weight, other]) => ({
      weight,
      own: weight,
      other,
      isByPosition: positional.has(weight),
    })),
    ...(onlyA as Weight[]).map((weight) => ({ weight, own: weight })),
    ...(onlyB as Weight[]).map((weight) => ({ weight, other: weight })),
  ];
}

/** What a model is compared with. */
export interface Against {
  /** The position of the other model among the files. */
  model: number;
  hasOptimizer: boolean;
}

export function pairsOf(catalog: Catalog, model: number, against: Against): Pair[] {
  const [own, others] = [weightsOf(catalog, model), weightsOf(catalog, against.model)];
  if (![model, against.model].every((index) => catalog.origins[index]!.summary.isListed)) return [];
  if (pairsByWeights.get(own)?.others !== others) {
    pairsByWeights.set(own, { others, pairs: pair(own, others) });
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

async function changeOf({ own, other }: Pair): Promise<Change> {
  if (!own || !other) throw new Error(own ? "Only in this one" : "Only in the other");
  const { maxError, mismatches } = compare(
    await readValues(own.entry),
    await readValues(other.entry),
  );
  return { largest: maxError, mismatches };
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
