// A tensor in the worker's memory, and what is worked out from it once.
import { dtypeInfo, type NumericDType, stats, type Tensor } from "tensorproto";
import type { Summary } from "../display/types.js";
import { isNumeric, type Numbers, numbersOf } from "./elements.js";

const BINS = 40;
const BULK_SAMPLES = 10_000;
/** The share of the values at each end that count as outliers. */
const OUTLIERS = 0.01;

type Numeric = Tensor<NumericDType>;

/** Large 64-bit integers that lie close together are measured from the least of them. */
function rebase(tensor: Numeric): { base: bigint; offsets: Numeric } {
  const { data, shape } = tensor;
  const asIs = { base: 0n, offsets: tensor };
  if (!(data instanceof BigInt64Array || data instanceof BigUint64Array)) return asIs;
  if (Number.isSafeInteger(Number(data[0] ?? 0))) return asIs;
  let [least, most] = [data[0]!, data[0]!];
  for (const value of data) {
    if (value < least) least = value;
    if (value > most) most = value;
  }
  if (!Number.isSafeInteger(Number(most - least))) return asIs;
  const offsets = new BigInt64Array(data.length).map((_, i) => data[i]! - least);
  return { base: least, offsets: { dtype: "int64", shape, data: offsets } };
}

/** It is judged from a sample. Values that are mostly one number are judged by the others. */
function bulkOf(numbers: Numbers, min: number, max: number): Summary["bulk"] {
  const size = Math.min(numbers.length, BULK_SAMPLES);
  // Stepping by the golden ratio keeps the sample from falling on the same columns of each row.
  const at = (i: number): number =>
    size === numbers.length ? i : Math.floor(((i * 0.6180339887498949) % 1) * numbers.length);
  const sample = new Float64Array(size).map((_, i) => numbers[at(i)]!);
  const sorted = sample.filter(Number.isFinite).sort();
  const trim = (values: Float64Array): Float64Array => {
    const ends = Math.ceil(values.length * OUTLIERS);
    return values.subarray(ends, -ends);
  };
  let kept = trim(sorted);
  const [usual] = kept;
  if (usual !== undefined && usual === kept.at(-1)) {
    kept = Float64Array.of(usual, ...trim(sorted.filter((value) => value !== usual))).sort();
  }
  const [low = min, high = max] = [kept[0], kept.at(-1)];
  return low < high ? [low, high] : [min, max];
}

export class Loaded {
  readonly tensor: Tensor;
  /** The way to a tensor that lies inside an entry's variants. */
  readonly trail: string;
  #rebased: ReturnType<typeof rebase> | undefined;
  #numbers: Numbers | undefined;
  #stats: Summary | undefined;

  constructor(tensor: Tensor, trail = "") {
    this.tensor = tensor;
    this.trail = trail;
  }

  #rebase(): ReturnType<typeof rebase> {
    if (!isNumeric(this.tensor)) throw new Error(`Expected numbers, found ${this.tensor.dtype}.`);
    return (this.#rebased ??= rebase(this.tensor));
  }

  /** They lack `stats.base`. */
  get numbers(): Numbers {
    return (this.#numbers ??= numbersOf(this.#rebase().offsets));
  }

  get stats(): Summary | null {
    return isNumeric(this.tensor) ? (this.#stats ??= this.#summarise()) : null;
  }

  #summarise(): Summary {
    const { base, offsets } = this.#rebase();
    const { kind } = dtypeInfo(offsets.dtype);
    const isInteger = kind !== "float" && kind !== "complex";
    let found = stats(offsets, { bins: BINS });
    // Integers of a narrow range get one bin each.
    const levels = found.max - found.min + 1;
    if (isInteger && levels < 2 * BINS) found = stats(offsets, { bins: levels });
    const zeros = base === 0n ? found.zeros : stats(this.tensor).zeros;
    return { ...found, zeros, base, isInteger, bulk: bulkOf(this.numbers, found.min, found.max) };
  }
}
