// Turns whatever stands for a feature's values into one flat array.
import { allocate } from "../io/data.js";
import { countOf, DTYPE_LIST, type DTypeRow, typedArrayName } from "../base/arrays.js";
import {
  type Checked,
  checkBytes,
  checkDepth,
  checkDType,
  checkShape,
  checkString,
  checkTensorTypes,
  isBytes,
} from "../base/check.js";
import { describe, TensorProtoError, unexpected } from "../base/errors.js";
import { copyShort, MAX_SHORT_COPY } from "../wasm/short-copy.js";
import type { NumericArray } from "../base/types.js";
import { toStringElements } from "../base/string-elements.js";
import { areNumbers, widen } from "../core/leaves.js";
import { isInteger } from "./features.js";
import { examples } from "./module.js";

export interface Flat {
  dtype: DTypeRow;
  /** The numbers, or the bytes of all the strings. */
  data: NumericArray;
  offsets?: Int32Array;
  /** In place of `data`, for strings so large that joining them would cost more than it saves. */
  strings?: readonly Uint8Array[];
  count: number;
  /** If the value states one. */
  shape?: number[];
}

/** The values of one feature, as src/bindings/bridge/example_arguments.h reads them. */
export interface HostValues {
  name?: string;
  /** The dtype's number, or 0 for a feature without a list. */
  dtype: number;
  /** Without `offsets`, the data of a string feature is one string. */
  data?: NumericArray;
  offsets?: Int32Array;
  /** Either of these may stand in place of `data`. */
  strings?: readonly Uint8Array[];
  text?: string;
  /** Without this, the values are one row. Without `splits`, each row has `stride` of them. */
  rows?: { size: number; stride: number; splits?: Int32Array; presences?: Uint8Array };
}

/** The plain dtype of each kind of typed array. */
const ARRAY_DTYPES = /* @__PURE__ */ new Map<string, DTypeRow | undefined>();

const isText = (dtype: DTypeRow | undefined): boolean => dtype?.kind === "string";
/** Whether the entries of its array are its values, rather than bits or parts. */
const isPlain = (dtype: DTypeRow): boolean => isInteger(dtype) || dtype.kind === "float";

const MIN_MEAN_UNJOINED = 2048;

/** Offsets and row splits have 32 bits. */
export function checkColumnSize(size: number): number {
  if (size < 2 ** 31) return size;
  throw new TensorProtoError(
    "LIMIT_EXCEEDED",
    "a column is over the limit of 2 GiB; use smaller batches",
  );
}

/** Where each byte array would start if they were joined, and the last would end. */
function offsetsOf(strings: readonly Uint8Array[]): Int32Array {
  const offsets = new Int32Array(strings.length + 1);
  let size = 0;
  for (let i = 0; i < strings.length; i++) {
    offsets[i + 1] = size += (strings[i] as Uint8Array).length;
  }
  if (size >= 2 ** 31) {
    throw new TensorProtoError(
      "LIMIT_EXCEEDED",
      `expected less than 2 GiB at a time, found ${size} bytes`,
    );
  }
  return offsets;
}

export function pack(
  strings: readonly Uint8Array[],
  offsets = offsetsOf(strings),
): { data: Uint8Array; offsets: Int32Array } {
  if (strings.length === 1) return { data: strings[0] as Uint8Array, offsets };
  const data = allocate(offsets.at(-1) as number);
  const view = new DataView(data.buffer);
  for (let i = 0; i < strings.length; i++) {
    const string = strings[i] as Uint8Array;
    if (string.length > MAX_SHORT_COPY) data.set(string, offsets[i]);
    else copyShort(string, string.length, view, offsets[i] as number);
  }
  return { data, offsets };
}

export function fromStrings(strings: readonly Uint8Array[], shape?: number[]): Flat {
  const offsets = offsetsOf(strings);
  const count = strings.length;
  const isLarge = (offsets[count] as number) > count * MIN_MEAN_UNJOINED;
  const content = isLarge ? { data: new Uint8Array(0), offsets, strings } : pack(strings, offsets);
  return { dtype: checkDType("string"), ...content, count, shape };
}

/** Refuses any change but the rounding of floats, by the rules of `tensor`. */
function converted(
  source: Pick<Checked, "dtype" | "data">,
  dtype: DTypeRow,
  count: number,
): NumericArray {
  if (source.dtype === dtype && !Array.isArray(source.data)) return source.data;
  const checked = { dtype: source.dtype, shape: [count], data: source.data, sizes: undefined };
  if (source.dtype === dtype) return new Float64Array(source.data as number[]);
  return examples.call((wasm) => wasm.convert(checked, dtype.number)).data as NumericArray;
}

function fromNumbers(leaves: unknown[], dtype: DTypeRow): Flat {
  const count = leaves.length;
  return { dtype, data: converted(widen(leaves, dtype), dtype, count), count };
}

export function convert(flat: Flat, wanted: DTypeRow | undefined): Flat {
  const { dtype, count, shape } = flat;
  if (wanted === undefined || wanted === dtype) return flat;
  if (isPlain(dtype) && !isText(wanted))
    return { dtype: wanted, data: converted(flat, wanted, count), count, shape };
  throw new TensorProtoError("DTYPE_MISMATCH", `expected ${wanted.name}, found ${dtype.name}`);
}

function checkCount(flat: Flat): Flat {
  const { shape = [], count } = flat;
  if (countOf(shape) === count) return flat;
  throw new TensorProtoError(
    "SIZE_MISMATCH",
    `expected ${countOf(shape)} values for shape [${shape.join(", ")}], found ${count}`,
  );
}

const lengthOf = (data: NumericArray, { kind }: DTypeRow): number =>
  kind === "complex" ? data.length / 2 : data.length;

function fromTensor(value: object): Flat {
  const { dtype, shape, data } = checkTensorTypes(value);
  if (isText(dtype)) return checkCount(fromStrings(data as Uint8Array[], shape));
  if (Array.isArray(data)) unexpected("numbers or strings", dtype.name, "DTYPE_MISMATCH");
  return checkCount({ dtype, data, count: lengthOf(data, dtype), shape });
}

function fromPacked({ shape, bytes, offsets }: Record<string, unknown>): Flat {
  if (typedArrayName(offsets) !== "Int32Array") unexpected("offsets as an Int32Array", offsets);
  return checkCount({
    dtype: checkDType("string"),
    data: checkBytes(bytes),
    offsets: offsets as Int32Array,
    count: (offsets as Int32Array).length - 1,
    shape: checkShape(shape),
  });
}

function fromTypedArray(data: NumericArray, name: string, wanted: DTypeRow | undefined): Flat {
  // As in `tensor`, the dtype's own kind of array is its data as it stands.
  if (wanted?.array === name && wanted.kind !== "bool") {
    return { dtype: wanted, data, count: lengthOf(data, wanted) };
  }
  if (!ARRAY_DTYPES.has(name)) {
    const isOwn = (other: DTypeRow): boolean =>
      other.array === name && isPlain(other) && !other.isQuantized;
    ARRAY_DTYPES.set(name, DTYPE_LIST.find(isOwn));
  }
  const dtype = ARRAY_DTYPES.get(name);
  if (!dtype) unexpected("an array of integers, float32 or float64", data, "DTYPE_MISMATCH");
  return convert({ dtype, data, count: data.length }, wanted);
}

/** Whether a value is one string. A Uint8Array is, unless numbers are wanted. */
function isString(value: unknown, wanted: DTypeRow | undefined): boolean {
  if (typeof value !== "object") return typeof value === "string";
  const name = typedArrayName(value);
  return name === undefined ? isBytes(value) : name === "Uint8Array" && !wanted?.array;
}

/** Adds the single values in nested arrays to `leaves`. */
export function addLeaves(
  value: unknown,
  wanted: DTypeRow | undefined,
  leaves: unknown[],
  depth = 0,
): void {
  const isList = Array.isArray(value) || (ArrayBuffer.isView(value) && !isString(value, wanted));
  if (!isList) {
    leaves.push(value);
    return;
  }
  checkDepth(depth);
  const list = value as unknown[];
  for (let i = 0; i < list.length; i++) {
    const item = list[i];
    if (typeof item === "object") addLeaves(item, wanted, leaves, depth + 1);
    else leaves.push(item);
  }
}

export function fromLeaves(leaves: unknown[], wanted: DTypeRow | undefined): Flat {
  const [first] = leaves;
  if (wanted ? isText(wanted) : isString(first, wanted))
    return fromStrings(toStringElements(leaves, checkString).data);
  if (wanted) return fromNumbers(leaves, wanted);
  if (typeof first === "bigint" || typeof first === "boolean") {
    return fromNumbers(leaves, checkDType("int64"));
  }
  if (leaves.length > 0 && typeof first !== "number") unexpected("a feature's values", first);
  throw new TensorProtoError(
    "INVALID_ARGUMENT",
    `${leaves.length > 0 ? `the number ${describe(first)}` : "an empty array"} could be int64 or float32: give its dtype in \`features\`, or pass a bigint, a typed array or a tensor`,
  );
}

/** Without `wanted`, the value must say what it is. */
export function flatten(value: unknown, wanted: DTypeRow | undefined): Flat {
  if (typeof value === "object" && value !== null && !Array.isArray(value)) {
    const name = typedArrayName(value);
    if (name !== undefined && !isString(value, wanted)) {
      return fromTypedArray(value as NumericArray, name, wanted);
    }
    if ("dtype" in value) return convert(fromTensor(value), wanted);
    if ("offsets" in value) return convert(fromPacked(value), wanted);
  }
  if (typeof value !== "object") return fromLeaves([value], wanted);
  if (Array.isArray(value) && areNumbers(value)) {
    if (!wanted?.array) return fromLeaves(value, wanted);
    const count = value.length;
    return {
      dtype: wanted,
      data: converted({ dtype: checkDType("float64"), data: value }, wanted, count),
      count,
    };
  }
  const leaves: unknown[] = [];
  addLeaves(value, wanted, leaves);
  return fromLeaves(leaves, wanted);
}

export const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** A view of each string. */
export function unpack(bytes: Uint8Array, offsets: Int32Array | Uint32Array): Uint8Array[] {
  const { buffer, byteOffset } = bytes;
  const strings = new Array<Uint8Array>(offsets.length - 1);
  for (let i = 0; i < strings.length; i++) {
    const start = offsets[i] as number;
    strings[i] = new Uint8Array(buffer, byteOffset + start, (offsets[i + 1] as number) - start);
  }
  return strings;
}

/** A view of each string, given its offset and size. */
export function viewsOf({ buffer, byteOffset }: Uint8Array, ranges: Uint32Array): Uint8Array[] {
  const strings = new Array<Uint8Array>(ranges.length / 2);
  for (let i = 0; i < strings.length; i++) {
    strings[i] = new Uint8Array(buffer, byteOffset + (ranges[2 * i] as number), ranges[2 * i + 1]);
  }
  return strings;
}

/** Undefined for numbers. */
export const stringsOf = ({ strings, data, offsets }: Flat): readonly Uint8Array[] | undefined =>
  strings ?? (offsets && unpack(data as Uint8Array, offsets));

/** Whether each of some packed strings is UTF-8. */
export function areText(bytes: Uint8Array, offsets: Int32Array): boolean {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return false;
  }
  // The whole is, so each is unless it starts inside a character.
  return offsets.every((start) => ((bytes[start] ?? 0) & 0xc0) !== 0x80);
}
