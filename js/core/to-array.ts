// Turns tensors into ordinary JavaScript values.
import { cast, exactly } from "./cast.js";
import { countOf } from "../base/arrays.js";
import { checkDType } from "../base/check.js";
import { HeapBudget, WORDS } from "../base/heap-budget.js";
import type { Complex } from "./tensor.js";
import type { DType, NumericArray, ResourceHandle, Tensor, Variant } from "../base/types.js";
import { isKnown, RAGGED, spendOnSplits, unpackVariant } from "./variants.js";

export type Nested<Element> = Element | Nested<Element>[];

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

const utf8 = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

function textOrBytes(bytes: Uint8Array): string | Uint8Array {
  try {
    return utf8.decode(bytes);
  } catch {
    return bytes;
  }
}

/** Decodes a string once for each run of it, since a fill may repeat a long one millions of times. */
function stringReader(strings: Uint8Array[]): (position: number) => unknown {
  let last: Uint8Array | undefined;
  let text: unknown;
  return (i) => {
    const bytes = strings[i] as Uint8Array;
    if (bytes !== last) text = textOrBytes(bytes);
    last = bytes;
    return text;
  };
}

function groupRows(values: unknown[], splits: number[]): unknown[] {
  return splits.slice(1).map((end, row) => values.slice(splits[row], end));
}

const nestInner = (tensor: Tensor): unknown => nest(exactly(tensor));

function variantToArray(variant: Variant): unknown {
  const unpacked = unpackVariant(variant);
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

function elementReader(tensor: Tensor): (position: number) => unknown {
  const { kind } = checkDType(tensor.dtype);
  const data = kind === "smallFloat" ? cast(tensor, "float32").data : tensor.data;
  switch (kind) {
    case "bool":
      return (i) => data[i] !== 0;
    case "complex":
      return (i) => ({ re: (data as NumericArray)[2 * i], im: (data as NumericArray)[2 * i + 1] });
    case "string":
      return stringReader(data as Uint8Array[]);
    case "variant":
      return (i) => variantToArray(data[i] as Variant);
    default:
      return (i) => data[i];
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

function nest(tensor: Tensor): unknown {
  const { shape } = tensor;
  const read = elementReader(tensor);
  let position = 0;
  const build = (axis: number): unknown => {
    const size = shape[axis];
    if (size === undefined) return read(position++);
    const row = [];
    for (let i = 0; i < size; i++) row.push(build(axis + 1));
    return row;
  };
  return build(0);
}

/**
 * The elements as nested arrays, or as one value for a scalar. Strings that are UTF-8 become text
 * and others stay bytes. Lists and ragged tensors in variants become arrays too.
 */
export function toArray<T extends Tensor>(tensor: T): Nested<ElementOf<T["dtype"]>> {
  const checked = exactly(tensor);
  measure(checked, new HeapBudget(), false);
  return nest(checked) as Nested<ElementOf<T["dtype"]>>;
}
