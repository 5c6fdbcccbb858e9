// Builds tensors from ordinary JavaScript values.
import { exactly } from "./cast.js";
import { describe, TensorProtoError, unexpected } from "../base/errors.js";
import { DTYPE_LIST, type DTypeRow, MAX_RANK, typedArrayName } from "../base/arrays.js";
import { checkDType, checkOptions, checkShape } from "../base/check.js";
import type {
  DType,
  DTypesOf,
  NumericArray,
  ResourceHandle,
  Tensor,
  Variant,
} from "../base/types.js";

export interface Complex {
  re: number;
  im: number;
}

export type TensorValues =
  | number
  | bigint
  | boolean
  | string
  | Complex
  | Variant
  | ResourceHandle
  | ArrayBufferView
  | readonly TensorValues[];

export interface TensorOptions<D extends DType = DType> {
  /** By default a typed array's own; otherwise float32, int64, bool, string or complex64. */
  dtype?: D;
  /** By default that of the nesting. Any shape with as many elements will do. */
  shape?: readonly number[];
}

type PlainDType = `float${32 | 64}` | `${"int" | "uint"}${8 | 16 | 32 | 64}`;

/** The dtype that a typed array has unless another is asked for. */
type OwnDType<A> = A extends Uint8ClampedArray ? "uint8" : DTypesOf<A> & PlainDType;

/** The plain dtype whose data is this kind of typed array. */
function dtypeOfArray(name: string): DType {
  if (name === "Float16Array") return "float16";
  const isPlain = ({ kind }: DTypeRow): boolean => kind !== "smallFloat" && kind !== "complex";
  const matches = DTYPE_LIST.filter((dtype) => dtype.array === name && isPlain(dtype));
  return (matches.find((dtype) => !dtype.isQuantized) as DTypeRow).name;
}

function dtypeOfLeaf(leaf: unknown): DType {
  if (typeof leaf === "string" || ArrayBuffer.isView(leaf)) return "string";
  if (typeof leaf === "object" && leaf !== null) return "complex64";
  return typeof leaf === "bigint" ? "int64" : typeof leaf === "boolean" ? "bool" : "float32";
}

/** The leaves of nested arrays, and their shape. Byte arrays are leaves if `bytesAreLeaves`. */
function flatten(
  values: unknown,
  bytesAreLeaves: boolean,
): { leaves: unknown[]; shape: number[]; rowType?: string } {
  const isRow = (value: unknown): value is ArrayLike<unknown> => {
    const name = typedArrayName(value);
    return (
      Array.isArray(value) || (name !== undefined && !(bytesAreLeaves && name === "Uint8Array"))
    );
  };
  const shape: number[] = [];
  let rowType: string | undefined;
  for (let row = values; isRow(row); row = row[0]) {
    if (shape.push(row.length) > MAX_RANK)
      unexpected(`arrays nested at most ${MAX_RANK} deep`, values, "INVALID_SHAPE");
    rowType = typedArrayName(row);
  }
  const leaves: unknown[] = [];
  const visit = (value: unknown, axis: number): void => {
    const size = shape[axis];
    const length = isRow(value) ? value.length : undefined;
    if (length !== size) {
      const [expected, found] = [size, length].map((n) =>
        n === undefined ? "a value" : `an array of ${n}`,
      );
      throw new TensorProtoError(
        "INVALID_SHAPE",
        `the arrays are ragged: expected ${expected} at depth ${axis}, found ${found}`,
      );
    }
    if (size === undefined) leaves.push(value);
    else for (let i = 0; i < size; i++) visit((value as ArrayLike<unknown>)[i], axis + 1);
  };
  visit(values, 0);
  return { leaves, shape, rowType };
}

/** Holds numeric leaves, unchanged, in the widest dtype of their kind. */
function widen(leaves: unknown[], target: DTypeRow): { dtype: DType; data: NumericArray } {
  const refuse = (leaf: unknown, index: number): never => {
    const message = `expected a value that ${target.name} can hold, found ${describe(leaf)} at index ${index}`;
    throw new TensorProtoError("INVALID_VALUE", message);
  };
  const toNumber = (leaf: unknown, index: number): number =>
    typeof leaf === "number" ||
    (["boolean", "bigint"].includes(typeof leaf) && Number.isFinite(Number(leaf)))
      ? Number(leaf)
      : refuse(leaf, index);
  if (target.array?.startsWith("Big") && leaves.some((leaf) => typeof leaf === "bigint")) {
    const data =
      target.kind === "signed"
        ? new BigInt64Array(leaves.length)
        : new BigUint64Array(leaves.length);
    leaves.forEach((leaf, i) => {
      const value =
        typeof leaf === "bigint"
          ? leaf
          : Number.isSafeInteger(leaf)
            ? BigInt(leaf as number)
            : refuse(leaf, i);
      data[i] = value;
      if (data[i] !== value) refuse(leaf, i);
    });
    return { dtype: target.name, data };
  }
  const isComplex = (leaf: unknown): leaf is Complex =>
    typeof leaf === "object" && leaf !== null && "re" in leaf;
  if (!leaves.some(isComplex)) {
    const data = new Float64Array(leaves.length);
    leaves.forEach((leaf, i) => (data[i] = toNumber(leaf, i)));
    return { dtype: "float64", data };
  }
  const parts = leaves.flatMap((leaf, i) =>
    (isComplex(leaf) ? [leaf.re, leaf.im] : [leaf, 0]).map((part) => toNumber(part, i)),
  );
  return { dtype: "complex128", data: Float64Array.from(parts) };
}

function fromTypedArray(
  array: NumericArray,
  name: string,
  dtype: DTypeRow | undefined,
  shape?: number[],
): Tensor {
  const { buffer, byteOffset, length } = array;
  const own = checkDType(dtypeOfArray(name));
  const target = dtype ?? own;
  let data = array;
  if (name === "Float16Array") data = new Uint16Array(buffer, byteOffset, length);
  if (name === "Uint8Array" && array.constructor !== Uint8Array)
    data = new Uint8Array(buffer, byteOffset, length);
  // The dtype's own kind of array is its data as it stands: bits, or interleaved parts.
  if (target.array !== name)
    return exactly({ dtype: own.name, shape: shape ?? [length], data }, target);
  const count = target.kind === "complex" ? Math.ceil(length / 2) : length;
  return exactly({ dtype: target.name, shape: shape ?? [count], data }, target);
}

/**
 * Makes a tensor from a typed array, nested arrays, a scalar, strings or byte arrays. A value that
 * the dtype cannot hold throws. A typed array that needs no conversion is shared, not copied.
 */
export function tensor<A extends NumericArray | Uint8ClampedArray>(
  values: A,
  options?: TensorOptions<never>,
): Tensor<OwnDType<A>>;
export function tensor<D extends DType = DType>(
  values: TensorValues,
  options?: TensorOptions<D>,
): Tensor<D>;
export function tensor(values: TensorValues, options: TensorOptions = {}): Tensor {
  const given = checkOptions(options);
  let dtype = given.dtype === undefined ? undefined : checkDType(given.dtype);
  const shape = given.shape === undefined ? undefined : checkShape(given.shape);
  const arrayName = typedArrayName(values);
  if (arrayName !== undefined && dtype?.array !== null) {
    return fromTypedArray(values as NumericArray, arrayName, dtype, shape);
  }
  const { leaves, shape: nesting, rowType } = flatten(values, !dtype?.array);
  dtype ??= checkDType(rowType === undefined ? dtypeOfLeaf(leaves[0]) : dtypeOfArray(rowType));
  const source = dtype.array !== null ? widen(leaves, dtype) : { dtype: dtype.name, data: leaves };
  return exactly({ dtype: source.dtype, shape: shape ?? nesting, data: source.data }, dtype);
}
