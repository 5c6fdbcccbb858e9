// Checks the JavaScript types of arguments and copies their structure, so that no getter or proxy
// runs during a call into a module. The rules about tensors themselves are in the C++.
import { MAX_NESTING } from "../generated/core/base/limits.js";
import { REF_OFFSET } from "../generated/core/tensor/dtype.js";
import { tagOf, TensorProtoError, unexpected } from "./errors.js";
import { adviceForBytes, adviceForTensor, respellDType } from "./mistakes.js";
import { nearestName } from "./options.js";
import { toStringElements } from "./string-elements.js";
import type { Bytes, NumericArray, ResourceHandle, Variant } from "./types.js";
import { DTYPE_LIST, type DTypeRow, lengthOf, MAX_RANK, typedArrayName } from "./arrays.js";

export interface Checked {
  dtype: DTypeRow;
  shape: number[];
  data: NumericArray | unknown[];
  /** The length of each string, taken while it is in the cache. */
  sizes: Uint32Array | undefined;
}

/** A spec string, or the start and length of each axis in turn. */
export type CheckedSlice = string | number[];

/** Stops a cycle. The C++ applies the exact limit. */
export const MAX_DEPTH = MAX_NESTING;

const DTYPES_BY_NAME = /* @__PURE__ */ new Map<unknown, DTypeRow>(
  /* @__PURE__ */ DTYPE_LIST.map((dtype) => [dtype.name, dtype]),
);
const utf8 = /* @__PURE__ */ new TextEncoder();

export function isBytes(value: unknown): value is Bytes {
  return ArrayBuffer.isView(value) || tagOf(value).endsWith("ArrayBuffer");
}

export function checkBytes(value: unknown, what = "bytes"): Uint8Array {
  if (typedArrayName(value) === "Uint8Array" && lengthOf(value as Uint8Array) > 0)
    return value as Uint8Array;
  if (!isBytes(value))
    unexpected(
      `${what} as an ArrayBuffer or a view of one`,
      value,
      "INVALID_ARGUMENT",
      adviceForBytes(value),
    );
  try {
    return ArrayBuffer.isView(value)
      ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
      : new Uint8Array(value);
  } catch (cause) {
    throw new TensorProtoError("INVALID_ARGUMENT", `expected ${what}, found a detached buffer`, {
      cause,
    });
  }
}

export function checkObject(value: unknown, what: string): Record<string, unknown> {
  if (typeof value !== "object" || value === null) unexpected(what, value);
  return value as Record<string, unknown>;
}

/** Maps a plain array, holes included, to a new one. */
export function checkList<Item>(
  value: unknown,
  what: string,
  check: (item: unknown) => Item,
): Item[] {
  if (!Array.isArray(value)) unexpected(`${what} as an array`, value);
  const items = new Array<Item>(value.length);
  for (let i = 0; i < items.length; i++) items[i] = check(value[i]);
  return items;
}

export function checkText(value: unknown, what: string): string {
  if (typeof value !== "string") unexpected(`${what} as a string`, value);
  if (!value.isWellFormed()) unexpected(`${what} without a lone surrogate`, value, "INVALID_VALUE");
  return value;
}

export function checkInteger(
  value: unknown,
  what: string,
  min: number,
  max = Number.MAX_SAFE_INTEGER,
): number {
  if (!Number.isInteger(value) || (value as number) < min || (value as number) > max) {
    unexpected(`${what} as an integer from ${min} to ${max}`, value);
  }
  return value as number;
}

export function checkDepth(depth: number): void {
  if (depth <= MAX_DEPTH) return;
  throw new TensorProtoError(
    "LIMIT_EXCEEDED",
    `nesting is deeper than the limit of ${MAX_DEPTH} messages`,
  );
}

function refuseDType(name: unknown): never {
  const names = DTYPE_LIST.map((dtype) => dtype.name);
  const isName = typeof name === "string" && name.length < 40;
  const advice = isName ? `did you mean "${nearestName(respellDType(name), names)}"?` : "";
  unexpected('a dtype such as "float32"', name, "INVALID_DTYPE", advice);
}

export function checkDType(name: unknown): DTypeRow {
  return DTYPES_BY_NAME.get(name) ?? refuseDType(name);
}

/** Gives the DataType number. */
export function checkStatedDType(value: unknown): number {
  if (value === null || value === undefined) return 0;
  if (typeof value === "number")
    return checkInteger(value, "a dtype's number", -(2 ** 31), 2 ** 31 - 1);
  const isRef = typeof value === "string" && value.endsWith("_ref");
  return isRef ? checkDType(value.slice(0, -4)).number + REF_OFFSET : checkDType(value).number;
}

function checkSize(size: unknown): number {
  if (!Number.isSafeInteger(size) || (size as number) < 0) {
    unexpected("a size as an integer from 0 to 2^53 - 1", size, "INVALID_SHAPE");
  }
  return size as number;
}

export function checkShape(shape: unknown): number[] {
  // Every call with a tensor comes here, and checkList's callback would double the cost.
  if (!Array.isArray(shape)) unexpected("a shape as an array", shape);
  const sizes = new Array<number>(shape.length);
  for (let axis = 0; axis < sizes.length; axis++) sizes[axis] = checkSize(shape[axis]);
  return sizes;
}

/** Gives -1 for an unknown size. */
export function checkPartialShape(shape: unknown): number[] | null {
  if (shape === null) return null;
  const sizes = checkList(shape, "a shape", (size) =>
    size === null || size === -1 ? -1 : checkSize(size),
  );
  return sizes.length <= MAX_RANK
    ? sizes
    : unexpected(`a rank of at most ${MAX_RANK}`, sizes.length, "INVALID_SHAPE");
}

export function checkSlice(slice: unknown): CheckedSlice {
  if (typeof slice === "string") return slice;
  const number = (value: unknown): number =>
    Number.isSafeInteger(value)
      ? (value as number)
      : unexpected("an integer in a slice", value, "INVALID_SLICE");
  const numbers: number[] = [];
  checkList(slice, "a slice as a spec string or", (item) => {
    const { start = 0, length } = checkObject(item, "an extent as { start, length }");
    numbers.push(number(start), number(length ?? -1));
  });
  return numbers;
}

export function checkString(value: unknown): Uint8Array {
  if (ArrayBuffer.isView(value) && value instanceof Uint8Array && value.length > 0) return value;
  return typeof value === "string"
    ? utf8.encode(checkText(value, "text"))
    : checkBytes(value, "a string element");
}

function checkHandle(value: unknown): object {
  const handle = checkObject(value, "a resource handle");
  const {
    device = "",
    container = "",
    name = "",
    hashCode = 0n,
    maybeTypeName = "",
    dtypesAndShapes = [],
  } = handle;
  if (typeof hashCode !== "bigint" || BigInt.asUintN(64, hashCode) !== hashCode) {
    unexpected("hashCode as a bigint from 0 to 2^64 - 1", hashCode, "INVALID_VALUE");
  }
  return {
    device: checkText(device, "device"),
    container: checkText(container, "container"),
    name: checkText(name, "name"),
    hashCode,
    maybeTypeName: checkText(maybeTypeName, "maybeTypeName"),
    dtypesAndShapes: checkList(dtypesAndShapes, "dtypesAndShapes", (item) => {
      const { dtype, shape } = checkObject(item, "{ dtype, shape }");
      return { dtype: checkStatedDType(dtype), shape: checkPartialShape(shape) };
    }),
  };
}

function checkVariant(value: unknown, depth: number): object {
  checkDepth(depth);
  const { typeName, metadata, tensors } = checkObject(
    value,
    "a variant as { typeName, metadata, tensors }",
  );
  return {
    typeName: checkText(typeName, "typeName"),
    metadata: checkBytes(metadata, "metadata"),
    tensors: checkList(tensors, "tensors", (tensor) => checkTensorTypes(tensor, depth + 1)),
  };
}

const isEmptyList = (value: unknown): boolean => Array.isArray(value) && value.length === 0;

function isEmptyVariant(value: unknown): boolean {
  const { typeName, metadata, tensors } = Object(value) as Partial<Variant>;
  return (
    typeName === "" &&
    metadata instanceof Uint8Array &&
    metadata.length === 0 &&
    isEmptyList(tensors)
  );
}

function isEmptyHandle(value: unknown): boolean {
  const { device, container, name, hashCode, maybeTypeName, dtypesAndShapes } = Object(
    value,
  ) as Partial<ResourceHandle>;
  const hasNoNames = device === "" && container === "" && name === "" && maybeTypeName === "";
  return hasNoNames && hashCode === 0n && isEmptyList(dtypesAndShapes);
}

/** This takes the data of any dtype but string. */
export function checkData(dtype: DTypeRow, data: unknown, depth = 0): Checked["data"] {
  if (dtype.array !== null) {
    if (typedArrayName(data) === dtype.array) {
      // An array whose buffer is detached looks empty.
      if (lengthOf(data as NumericArray) === 0) checkBytes(data, "data");
      return data as NumericArray;
    }
    if (dtype.name === "float16" && typedArrayName(data) === "Float16Array") {
      const { buffer, byteOffset, length } = data as Uint16Array;
      return new Uint16Array(buffer, byteOffset, length);
    }
    unexpected(
      `${dtype.name} data as ${dtype.array} (tensor() converts other values)`,
      data,
      "DTYPE_MISMATCH",
    );
  }
  if (!Array.isArray(data)) unexpected(`${dtype.name} data as an array`, data, "DTYPE_MISMATCH");
  const isResource = dtype.kind === "resource";
  // A few bytes can decode to millions of empty elements. Those at the end are left as holes, which
  // the C++ does not read.
  let stored = data.length;
  while (stored > 0 && (isResource ? isEmptyHandle : isEmptyVariant)(data[stored - 1])) stored--;
  const checked = checkList(
    data.slice(0, stored),
    "data",
    isResource ? checkHandle : (item) => checkVariant(item, depth + 1),
  );
  checked.length = data.length;
  return checked;
}

export function checkTensorObject(value: unknown): Record<string, unknown> {
  const object = value as Record<string, unknown> | null | undefined;
  // An ndarray has all three properties, but its data need not be in row-major order.
  if (object?.dtype !== undefined && typeof object.data === "object" && !("stride" in object))
    return object;
  const advice = adviceForTensor(value);
  if (advice === "") return checkObject(value, "a tensor as { dtype, shape, data }");
  const code = typeof value === "object" ? "INVALID_DTYPE" : "INVALID_ARGUMENT";
  unexpected("a tensor as { dtype, shape, data }", value, code, advice);
}

export function checkTensorTypes(value: unknown, depth = 0): Checked {
  const { dtype: name, shape, data } = checkTensorObject(value);
  const dtype = checkDType(name);
  if (dtype.kind === "string" && Array.isArray(data))
    return { dtype, shape: checkShape(shape), ...toStringElements(data, checkString) };
  return { dtype, shape: checkShape(shape), data: checkData(dtype, data, depth), sizes: undefined };
}
