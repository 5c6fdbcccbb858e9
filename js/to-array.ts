// Turns tensors into ordinary JavaScript values.
import { cast, exactly } from "./cast.js";
import { TensorProtoError } from "./runtime/errors.js";
import { checkDType } from "./runtime/check.js";
import type { Complex } from "./tensor.js";
import type { DType, NumericArray, ResourceHandle, Tensor, Variant } from "./runtime/types.js";
import { unpackVariant } from "./variants.js";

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

/** Past this an engine runs out of heap, which ends the process. An array counts as eight. */
const MAX_ITEMS = 2 ** 26;

const utf8 = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

function textOrBytes(bytes: Uint8Array): string | Uint8Array {
  try {
    return utf8.decode(bytes);
  } catch {
    return bytes;
  }
}

function variantToArray(variant: Variant): unknown {
  const unpacked = unpackVariant(variant);
  switch (unpacked.kind) {
    case "list":
      return unpacked.items.map((item) => item && toArray(item));
    case "ragged":
      return unpacked.rowSplits.reduceRight(
        (values, splits) =>
          splits.slice(1).map((end, row) => (values as unknown[]).slice(splits[row], end)),
        toArray(unpacked.values),
      );
    case "optional":
      return unpacked.components?.map(toArray) ?? null;
    case "tensor":
      return toArray(unpacked.tensor);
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
      return (i) => textOrBytes(data[i] as Uint8Array);
    case "variant":
      return (i) => variantToArray(data[i] as Variant);
    default:
      return (i) => data[i];
  }
}

/**
 * The elements as nested arrays, or as one value for a scalar. Strings that are UTF-8 become text
 * and others stay bytes. Lists and ragged tensors in variants become arrays too.
 */
export function toArray<T extends Tensor>(tensor: T): Nested<ElementOf<T["dtype"]>> {
  const checked = exactly(tensor);
  const { shape } = checked;
  let arrays = 0;
  let items = 1;
  for (const size of shape) [arrays, items] = [arrays + items, items * size];
  if (8 * arrays + items > MAX_ITEMS) {
    throw new TensorProtoError(
      "LIMIT_EXCEEDED",
      `shape [${shape.join(", ")}] is too large for nested arrays: use its data, or a slice`,
    );
  }
  const read = elementReader(checked);
  let position = 0;
  const build = (axis: number): unknown => {
    const size = shape[axis];
    if (size === undefined) return read(position++);
    const row = [];
    for (let i = 0; i < size; i++) row.push(build(axis + 1));
    return row;
  };
  return build(0) as Nested<ElementOf<T["dtype"]>>;
}
