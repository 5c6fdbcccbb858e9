// Takes the values out of nested arrays.
import { countOf, type DTypeRow, MAX_RANK, typedArrayName } from "../base/arrays.js";
import { type Checked, checkDType } from "../base/check.js";
import { describe, TensorProtoError, unexpected } from "../base/errors.js";
import type { Complex } from "../base/types.js";

export interface Leaves {
  /** For a flat array this is the array itself, so it must not be changed. */
  leaves: unknown[];
  shape: number[];
  /** The class of the innermost rows, if they are typed arrays. */
  rowType?: string;
}

export function areNumbers(values: readonly unknown[]): values is number[] {
  for (let i = 0; i < values.length; i++) if (typeof values[i] !== "number") return false;
  return true;
}

function ragged(axis: number, ...lengths: [number | undefined, number | undefined]): never {
  const [expected, found] = lengths.map((n) => (n === undefined ? "a value" : `an array of ${n}`));
  throw new TensorProtoError(
    "INVALID_SHAPE",
    `the arrays are ragged: expected ${expected} at depth ${axis}, found ${found}`,
  );
}

/** A `Uint8Array` is a string element if `bytes` is "leaves", and otherwise a row of numbers. */
export function flatten(values: unknown, bytes: "leaves" | "rows"): Leaves {
  const lengthOf = (value: unknown): number | undefined => {
    if (typeof value !== "object") return undefined;
    if (Array.isArray(value)) return value.length;
    const name = typedArrayName(value);
    const isRow = name !== undefined && (name !== "Uint8Array" || bytes === "rows");
    return isRow ? (value as Uint8Array).length : undefined;
  };
  const shape: number[] = [];
  let rowType: string | undefined;
  for (let row = values, size; (size = lengthOf(row)) !== undefined; row = (row as unknown[])[0]) {
    if (shape.push(size) > MAX_RANK)
      unexpected(`arrays nested at most ${MAX_RANK} deep`, values, "INVALID_SHAPE");
    rowType = typedArrayName(row);
  }
  if (shape.length === 0) return { leaves: [values], shape };
  const isFlat = shape.length === 1 && rowType === undefined;
  // Ragged arrays may promise far more than they hold.
  const leaves = isFlat
    ? (values as unknown[])
    : new Array<unknown>(Math.min(countOf(shape), 2 ** 24));
  let next = 0;
  const visit = (row: ArrayLike<unknown>, axis: number): void => {
    const inner = shape[axis + 1];
    for (let i = 0; i < row.length; i++) {
      const item = row[i];
      const length = typeof item !== "object" ? undefined : lengthOf(item);
      if (length !== inner) ragged(axis + 1, inner, length);
      if (inner !== undefined) visit(item as ArrayLike<unknown>, axis + 1);
      else if (!isFlat) leaves[next++] = item;
    }
  };
  // Numbers alone cannot be ragged, and a caller looks at each of them anyway.
  if (!isFlat || typeof leaves[0] !== "number") visit(values as ArrayLike<unknown>, 0);
  return { leaves, shape, rowType };
}

const isComplex = (leaf: unknown): leaf is Complex =>
  typeof leaf === "object" && leaf !== null && "re" in leaf;

function refuse(leaf: unknown, index: number, target: DTypeRow): never {
  if (Array.isArray(leaf)) ragged(1, undefined, leaf.length);
  const message = `expected a value that ${target.name} can hold, found ${describe(leaf)} at index ${index}`;
  throw new TensorProtoError("INVALID_VALUE", message);
}

function toNumber(leaf: unknown, index: number, target: DTypeRow): number {
  if (typeof leaf === "number") return leaf;
  const isWhole = typeof leaf === "boolean" || typeof leaf === "bigint";
  return isWhole && Number.isFinite(Number(leaf)) ? Number(leaf) : refuse(leaf, index, target);
}

function toBigInts(leaves: unknown[], target: DTypeRow): BigInt64Array | BigUint64Array {
  const data = new (target.kind === "signed" ? BigInt64Array : BigUint64Array)(leaves.length);
  for (let i = 0; i < data.length; i++) {
    const leaf = leaves[i];
    const value = Number.isSafeInteger(leaf) ? BigInt(leaf as number) : leaf;
    if (typeof value !== "bigint" || (data[i] = value) !== data[i]) refuse(leaf, i, target);
  }
  return data;
}

/**
 * Holds leaves, unchanged, in the widest dtype of their kind, from which the C++ converts them to
 * `target`. It reads a plain array of numbers as it would a Float64Array.
 */
export function widen(leaves: unknown[], target: DTypeRow): Pick<Checked, "dtype" | "data"> {
  if (areNumbers(leaves)) return { dtype: checkDType("float64"), data: leaves };
  if (target.array?.startsWith("Big") && leaves.some((leaf) => typeof leaf === "bigint"))
    return { dtype: target, data: toBigInts(leaves, target) };
  const hasParts = leaves.some(isComplex);
  const data = new Float64Array(leaves.length * (hasParts ? 2 : 1));
  for (let i = 0, at = 0; i < leaves.length; i++) {
    const leaf = leaves[i];
    data[at++] = toNumber(isComplex(leaf) ? leaf.re : leaf, i, target);
    if (hasParts) data[at++] = isComplex(leaf) ? toNumber(leaf.im, i, target) : 0;
  }
  return { dtype: checkDType(hasParts ? "complex128" : "float64"), data };
}
