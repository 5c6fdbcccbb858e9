// Builds tensors from ordinary JavaScript values.
import { countOf, DTYPE_LIST, type DTypeRow, typedArrayName } from "../base/arrays.js";
import { checkDType, checkList, checkShape } from "../base/check.js";
import { TensorProtoError } from "../base/errors.js";
import { checkOptions, type OptionNames } from "../base/options.js";
import type {
  Complex,
  DType,
  DTypesOf,
  NumericArray,
  ResourceHandle,
  Tensor,
  Variant,
} from "../base/types.js";
import { convert, exactly, validate } from "./cast.js";
import { flatten, widen } from "./leaves.js";

/** What {@link tensor} takes: one value, a typed array, or arrays of those nested to any depth. */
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

/** The options of {@link tensor}. */
export interface TensorOptions<D extends DType = DType> {
  /**
   * The dtype to convert the values to. By default a typed array keeps its own, numbers become
   * float32, bigints int64, booleans bool, and `{ re, im }` complex64.
   */
  dtype?: D;
  /** Any shape with as many elements, in which one size may be -1. The default is that of the nesting. */
  shape?: readonly number[];
}

const OPTIONS: OptionNames<TensorOptions> = { dtype: true, shape: true };

type PlainDType = `float${32 | 64}` | `${"int" | "uint"}${8 | 16 | 32 | 64}`;

/** The dtype that a typed array has unless another is asked for. */
export type OwnDType<A> = A extends Uint8ClampedArray
  ? "uint8"
  : A extends NumericArray
    ? DTypesOf<A> & PlainDType
    : PlainDType | "float16";

/** The dtype that one value has unless another is asked for. */
type LeafDType<V> = V extends ArrayBufferView
  ? OwnDType<V>
  : V extends number
    ? "float32"
    : V extends bigint
      ? "int64"
      : V extends boolean
        ? "bool"
        : V extends string
          ? "string"
          : V extends Complex
            ? "complex64"
            : DType;

/** The same for nested arrays, in which bytes are a string. `Depth` stops a type that nests forever. */
type DefaultDType<V, Depth extends 0[] = []> = V extends readonly (infer Item)[]
  ? [Item] extends [never]
    ? "float32"
    : Depth["length"] extends 8
      ? DType
      : Item extends Uint8Array | Uint8ClampedArray
        ? "string"
        : DefaultDType<Item, [...Depth, 0]>
  : LeafDType<V>;

/** The plain dtype of each kind of typed array. The table lists it before any other of that kind. */
export function dtypeOfArray(name: string): DTypeRow {
  if (name === "Float16Array") return checkDType("float16");
  const isPlain = ({ array, kind, isQuantized }: DTypeRow): boolean =>
    array === name && kind !== "smallFloat" && !isQuantized;
  return DTYPE_LIST.find(isPlain) as DTypeRow;
}

function dtypeOfLeaf(leaf: unknown): DType {
  if (typeof leaf === "string" || ArrayBuffer.isView(leaf)) return "string";
  if (typeof leaf === "object" && leaf !== null) return "complex64";
  return typeof leaf === "bigint" ? "int64" : typeof leaf === "boolean" ? "bool" : "float32";
}

/** Checks a shape in which one size may be -1, and gives that size what is left of `count` elements. */
export function fitShape(shape: unknown, count: number): number[] {
  const given = checkList(shape, "a shape", (size) => size);
  const free = given.indexOf(-1);
  if (free < 0) return checkShape(given);
  const sizes = checkShape(given.with(free, 1));
  const left = count / countOf(sizes);
  if (Number.isInteger(left)) return sizes.with(free, left);
  throw new TensorProtoError(
    "SIZE_MISMATCH",
    `expected a shape for ${count} elements, found [${given.join(", ")}]`,
  );
}

function fromTypedArray(array: NumericArray, dtype: DTypeRow | undefined, shape: unknown): Tensor {
  const name = typedArrayName(array) as string;
  const own = dtypeOfArray(name);
  const target = dtype ?? own;
  // A Buffer's `slice` does not copy, and a clamped array does not wrap.
  const isSubclass = name === "Uint8Array" && array.constructor !== Uint8Array;
  const data = isSubclass ? new Uint8Array(array.buffer, array.byteOffset, array.length) : array;
  // The dtype's own kind of array is its data as it stands: bits, or interleaved parts.
  const source = target.array === name ? target : own;
  const count = source.kind === "complex" ? Math.ceil(array.length / 2) : array.length;
  const sizes = shape === undefined ? [count] : fitShape(shape, count);
  return exactly({ dtype: source.name, shape: sizes, data }, target);
}

function fromValues(values: unknown, given: DTypeRow | undefined, shape: unknown): Tensor {
  const { leaves, shape: nesting, rowType } = flatten(values, given?.array ? "rows" : "leaves");
  const sizes = shape === undefined ? nesting : fitShape(shape, leaves.length);
  const dtype = given ?? (rowType ? dtypeOfArray(rowType) : checkDType(dtypeOfLeaf(leaves[0])));
  if (dtype.array === null) {
    const data = dtype.kind === "string" ? leaves : [...leaves];
    return exactly({ dtype: dtype.name, shape: sizes, data });
  }
  const { dtype: wide, data } = widen(leaves, dtype);
  const source = { dtype: wide, shape: sizes, data, sizes: undefined };
  if (wide !== dtype || Array.isArray(data))
    return convert(source, dtype, given || rowType ? "refuse" : "keep_integers");
  validate(source);
  return { dtype: dtype.name, shape: sizes, data } as Tensor;
}

/**
 * Makes a tensor from one value, nested arrays or a typed array. Floats are rounded to the dtype, and
 * any other change of a value throws. A typed array that needs no conversion is shared, not copied.
 *
 * @example
 * tensor([[1, 2], [3, 4]]); // float32 [2, 2]
 * tensor([1, 2, 3, 4], [2, -1]); // the same
 * tensor([20240131], { dtype: "int64" }); // float32 would change this integer, so a dtype is needed
 */
export function tensor<V extends TensorValues>(
  values: V,
  shapeOrOptions?: readonly number[] | TensorOptions<never>,
): Tensor<DefaultDType<V>>;
/** Makes a tensor of the dtype that the options name. */
export function tensor<D extends DType = DType>(
  values: TensorValues,
  options?: TensorOptions<D>,
): Tensor<D>;
/** Makes a tensor from values, a shape and a dtype, in the order that TensorFlow.js takes them. */
export function tensor<D extends DType>(
  values: TensorValues,
  shape: readonly number[] | undefined,
  dtype: D,
): Tensor<D>;
export function tensor(values: TensorValues, second?: unknown, third?: unknown): Tensor {
  const isPositional = Array.isArray(second) || second === undefined;
  const { dtype: name, shape } = isPositional
    ? { shape: second, dtype: third }
    : checkOptions(second, OPTIONS);
  const dtype = name === undefined ? undefined : checkDType(name);
  return typedArrayName(values) !== undefined && dtype?.array !== null
    ? fromTypedArray(values as NumericArray, dtype, shape)
    : fromValues(values, dtype, shape);
}
