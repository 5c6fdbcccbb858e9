// Changes the shape of tensors, and joins them, as NumPy's functions of the same names do.
import { exactly } from "../core/cast.js";
import { checkOneDType, rearrange } from "../core/rearrange.js";
import { analysis } from "../wasm/analysis-module.js";
import { countOf } from "../base/arrays.js";
import { checkInteger, checkList, checkShape } from "../base/check.js";
import { TensorProtoError, unexpected } from "../base/errors.js";
import type { Tensor } from "../base/types.js";

const shapeText = (shape: readonly unknown[]): string => `[${shape.join(", ")}]`;

/** The same elements in another shape, in which one size may be -1. `data` is shared, not copied. */
export function reshape<T extends Tensor>(tensor: T, shape: readonly number[]): Tensor<T["dtype"]> {
  const checked = exactly(tensor);
  const given = checkList(shape, "a shape", (size) => size);
  const free = given.indexOf(-1);
  const sizes = checkShape(given.map((size, axis) => (axis === free ? 1 : size)));
  const count = countOf(checked.shape);
  if (free >= 0) sizes[free] = count / countOf(sizes);
  if (!sizes.every(Number.isInteger) || countOf(sizes) !== count) {
    throw new TensorProtoError(
      "SIZE_MISMATCH",
      `expected a shape with the ${count} elements of ${shapeText(checked.shape)}, found ${shapeText(given)}`,
    );
  }
  return exactly({ ...checked, shape: sizes }) as Tensor<T["dtype"]>;
}

function checkParts(tensors: unknown): [Tensor, ...Tensor[]] {
  const [first, ...rest] = checkList(tensors, "tensors", (tensor) => exactly(tensor));
  if (first === undefined) {
    throw new TensorProtoError("INVALID_ARGUMENT", "expected at least one tensor, found none");
  }
  checkOneDType([first, ...rest], "tensor");
  return [first, ...rest];
}

/** Gives an axis that counts from the start. */
function checkAxis(axis: unknown, rank: number): number {
  return (checkInteger(axis, "axis", -rank, rank - 1) + rank) % rank;
}

function join(parts: Tensor[], axis: number): Tensor {
  return rearrange(parts, (numeric) =>
    analysis.callForTensor((wasm) => wasm.concat(numeric, axis)),
  );
}

/** Joins tensors of one dtype along an axis that they have. A negative axis counts from the end. */
export function concat<T extends Tensor>(tensors: readonly T[], axis = 0): Tensor<T["dtype"]> {
  const parts = checkParts(tensors);
  const rank = parts[0].shape.length;
  if (rank === 0) unexpected("a rank of at least 1 (stack joins scalars)", rank, "INVALID_SHAPE");
  return join(parts, checkAxis(axis, rank)) as Tensor<T["dtype"]>;
}

/** Joins tensors of one dtype and shape along a new axis. */
export function stack<T extends Tensor>(tensors: readonly T[], axis = 0): Tensor<T["dtype"]> {
  const parts = checkParts(tensors);
  const expected = shapeText(parts[0].shape);
  const place = checkAxis(axis, parts[0].shape.length + 1);
  const raised = parts.map((part, i) => {
    const { shape } = part;
    if (shapeText(shape) === expected)
      return { ...part, shape: [...shape.slice(0, place), 1, ...shape.slice(place)] };
    throw new TensorProtoError(
      "SIZE_MISMATCH",
      `tensor ${i}: expected shape ${expected}, found ${shapeText(shape)}`,
    );
  });
  return join(raised, place) as Tensor<T["dtype"]>;
}
