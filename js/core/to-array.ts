// Turns tensors into ordinary JavaScript values.
import { cast, exactly } from "./cast.js";
import { stringReader } from "./string-reader.js";
import { countOf, type DTypeRow } from "../base/arrays.js";
import { checkDType, checkInteger } from "../base/check.js";
import { HeapBudget, WORDS } from "../base/heap-budget.js";
import { TensorProtoError } from "../base/errors.js";
import { checkOptions } from "../base/options.js";
import type {
  Complex,
  DType,
  TensorLike,
  NumericArray,
  ResourceHandle,
  Tensor,
  Variant,
} from "../base/types.js";
import { isKnown, RAGGED, partsOf, spendOnSplits } from "./variant-parts.js";

/** An element, or arrays of elements nested to any depth. */
export type Nested<Element> = Element | Nested<Element>[];

/** Arrays of elements nested exactly `Rank` deep. */
type Ranked<Element, Rank extends number, Depth extends 0[] = []> = number extends Rank
  ? Nested<Element>
  : Rank extends Depth["length"]
    ? Element
    : Ranked<Element[], Rank, [...Depth, 0]>;

/** What `toArray` makes of one element. */
export type ElementOf<D extends DType> = D extends "int64" | "uint64"
  ? bigint
  : D extends "bool"
    ? boolean
    : D extends "complex64" | "complex128"
      ? Complex
      : D extends "string"
        ? string | Uint8Array
        : D extends "resource"
          ? ResourceHandle
          : D extends "variant"
            ? unknown
            : number;

function groupRows(values: unknown[], splits: number[]): unknown[] {
  return splits.slice(1).map((end, row) => values.slice(splits[row], end));
}

const nestInner = (tensor: Tensor): unknown => nest(exactly(tensor));

function variantToArray(variant: Variant): unknown {
  const unpacked = partsOf(variant);
  switch (unpacked.kind) {
    case "list":
      return unpacked.items.map((item) => item && nestInner(item));
    case "ragged":
      return unpacked.rowSplits.reduceRight(groupRows, nestInner(unpacked.values) as unknown[]);
    case "optional":
      return unpacked.components?.map(nestInner) ?? null;
    case "tensor":
      return nestInner(unpacked.tensor);
    case "empty":
      return null;
    case "unknown":
      return variant;
  }
}

/** Gives undefined where the elements are already the values. */
function elementReader({ dtype, data }: Tensor): ((position: number) => unknown) | undefined {
  switch (checkDType(dtype).kind) {
    case "bool":
      return (i) => data[i] !== 0;
    case "complex":
      return (i) => ({ re: (data as NumericArray)[2 * i], im: (data as NumericArray)[2 * i + 1] });
    case "string":
      return stringReader(data as Uint8Array[]);
    case "variant":
      return (i) => variantToArray(data[i] as Variant);
    default:
      return undefined;
  }
}

function wordsPerElement(dtype: DType): number {
  const { kind, bits } = checkDType(dtype);
  if (kind === "complex") return WORDS.object;
  if (kind === "string") return WORDS.text;
  return bits === 64 && kind !== "float" ? WORDS.bigint : WORDS.number;
}

/** Counts a checked tensor, and all that lie in its variants. */
function measure({ dtype, shape, data }: Tensor, budget: HeapBudget, isNested: boolean): void {
  let arrays = 0;
  for (let axis = 0; axis < shape.length; axis++) arrays += countOf(shape.slice(0, axis));
  const words = WORDS.array * arrays + wordsPerElement(dtype) * countOf(shape);
  budget.spend(words, () => (isNested ? "what its variants hold" : `shape [${shape.join(", ")}]`));
  if (dtype !== "variant") return;
  for (const variant of data) {
    if (!isKnown(variant)) continue;
    // Each split of a ragged tensor becomes an array.
    if (variant.typeName === RAGGED) spendOnSplits(variant.tensors, WORDS.array, budget);
    for (const nested of variant.tensors) measure(nested, budget, true);
  }
}

/** A loop of its own keeps plain numbers out of the heap, which makes it several times faster. */
function numberRow(data: NumericArray, first: number, size: number): unknown[] {
  const row = new Array<unknown>(size);
  for (let i = 0; i < size; i++) row[i] = data[first + i];
  return row;
}

function nest(tensor: Tensor): unknown {
  const { shape } = tensor;
  const values = checkDType(tensor.dtype).kind === "smallFloat" ? cast(tensor, "float32") : tensor;
  const read = elementReader(values);
  let position = 0;
  const build = (axis: number): unknown => {
    const size = shape[axis];
    if (size === undefined) return read ? read(position++) : values.data[0];
    if (!read && axis === shape.length - 1)
      return numberRow(values.data as NumericArray, (position += size) - size, size);
    const row = new Array<unknown>(size);
    for (let i = 0; i < size; i++) row[i] = build(axis + 1);
    return row;
  };
  return build(0);
}

/** The element at a row-major position of a tensor's data, as `toArray` would give it. */
export function elementAt(
  dtype: DTypeRow,
  data: NumericArray | unknown[],
  position: number,
): unknown {
  const { name, kind } = dtype;
  if (kind === "float" || kind === "signed" || kind === "unsigned") return data[position];
  const parts = kind === "complex" ? 2 : 1;
  const element = data.slice(position * parts, (position + 1) * parts);
  return toArray({ dtype: name, shape: [], data: element } as TensorLike);
}

/**
 * The elements as nested arrays, or as one value for a scalar. They are values, whatever the dtype: a
 * float16 is a number, an int64 a bigint, and a string is text if its bytes are UTF-8.
 *
 * @example
 * toArray(tensor([[1, 2]]), { rank: 2 })[0][1]; // 2, which TypeScript knows to be a number
 */
export function toArray<T extends TensorLike, Rank extends number = number>(
  tensor: T,
  options?: {
    /** The number of axes that you expect, which types the result. Another throws `INVALID_SHAPE`. */
    rank?: Rank;
  },
): Ranked<ElementOf<T["dtype"]>, Rank>;
export function toArray(tensor: TensorLike, options?: { rank?: number }): unknown {
  const { rank } = checkOptions(options, { rank: true });
  const checked = exactly(tensor);
  if (rank !== undefined && checkInteger(rank, "rank", 0) !== checked.shape.length) {
    throw new TensorProtoError(
      "INVALID_SHAPE",
      `expected rank ${rank as number}, found shape [${checked.shape.join(", ")}]`,
    );
  }
  measure(checked, new HeapBudget(), false);
  return nest(checked);
}
