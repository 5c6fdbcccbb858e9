// Single elements and small groups of them, as numbers and as text.
import { cast, dtypeInfo, formatElements } from "tensorproto";
import type { DType, NumericArray, NumericDType, Tensor } from "tensorproto";
import { type Plane, positionIn, product } from "../display/geometry.js";
import type { Special, Summary } from "../display/types.js";
import { hexBytes, visible } from "../display/words.js";

/** One real number for each element. */
export type Numbers = Exclude<NumericArray, BigInt64Array | BigUint64Array>;

export interface Cells {
  texts: string[];
  /** Of floats narrower than 32 bits. */
  bits: string[] | null;
  numbers: number[] | null;
}

export interface ElementDetail {
  text: string;
  /** A number's bits, or a string's first bytes. */
  hex: string | null;
  /** A string's length. */
  size: number | null;
}

const MAX_MEASURED = 4096;
const MAX_CELL_WIDTH = 52;
const CELL_BYTES = 32;
const DETAIL_TEXT_BYTES = 1 << 14;
const DETAIL_HEX_BYTES = 256;

export const isNumeric = (tensor: Tensor): tensor is Tensor<NumericDType> =>
  !Array.isArray(tensor.data);
export const isComplex = (dtype: DType): boolean => dtypeInfo(dtype).kind === "complex";
const isFloat = (dtype: DType): boolean => dtypeInfo(dtype).kind === "float";
export const isSmallFloat = (dtype: DType): boolean => dtypeInfo(dtype).isSmallFloat;

/** The shortest text that reads back as a small float is too far from its value to pass for it. */
export const textsOf = (tensor: Tensor, wider: "float32" | "float64" = "float32"): string[] =>
  formatElements(isSmallFloat(tensor.dtype) ? cast(tensor, wider) : tensor);

/** Complex elements count by their magnitude, as in `stats`. */
export function numbersOf(tensor: Tensor<NumericDType>): Numbers {
  const { dtype, data } = tensor;
  if (isSmallFloat(dtype)) return cast(tensor, "float32").data;
  if (data instanceof BigInt64Array || data instanceof BigUint64Array) {
    return cast(tensor, "float64").data;
  }
  if (!isComplex(dtype)) return data;
  return new Float64Array(data.length / 2).map((_, i) =>
    Math.hypot(data[2 * i]!, data[2 * i + 1]!),
  );
}

/** The elements at some row-major positions, as a vector. */
export function pick(tensor: Tensor, positions: number[]): Tensor {
  const parts = isComplex(tensor.dtype)
    ? positions.flatMap((at) => [2 * at, 2 * at + 1])
    : positions;
  const Type = tensor.data.constructor as unknown as { from(values: unknown[]): unknown };
  const data = Type.from(parts.map((at) => tensor.data[at]));
  return { dtype: tensor.dtype, shape: [positions.length], data } as Tensor;
}

/** Each number of a typed array as hexadecimal, high byte first. */
function bitsOf(data: NumericArray): string[] {
  const width = data.BYTES_PER_ELEMENT;
  const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return Array.from(
    { length: data.length },
    (_, i) => `0x${hexBytes(bytes.slice(i * width, (i + 1) * width).reverse(), "")}`,
  );
}

const hexHead = (bytes: Uint8Array, most: number): string =>
  hexBytes(bytes.subarray(0, most)) + (bytes.length > most ? " …" : "");

export function cellsOf(
  loaded: { tensor: Tensor; numbers: Numbers },
  plane: Plane,
  asHex: boolean,
): Cells {
  const positions = Array.from({ length: plane.rows * plane.columns }, (_, i) =>
    positionIn(plane, Math.floor(i / plane.columns), i % plane.columns),
  );
  const part = pick(loaded.tensor, positions);
  return {
    texts:
      asHex && part.dtype === "string"
        ? part.data.map((bytes) => hexHead(bytes, CELL_BYTES))
        : textsOf(part),
    bits: isNumeric(part) && isSmallFloat(part.dtype) ? bitsOf(part.data) : null,
    numbers: isNumeric(part) ? positions.map((at) => loaded.numbers[at]!) : null,
  };
}

/** A string's beginning as text, or `null` if it is not UTF-8. */
export function utf8Text(bytes: Uint8Array): string | null {
  const isCut = bytes.length > DETAIL_TEXT_BYTES;
  try {
    const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
    const text = decoder.decode(bytes.subarray(0, DETAIL_TEXT_BYTES), { stream: isCut });
    return visible(text, Infinity) + (isCut ? " …" : "");
  } catch {
    return null;
  }
}

export function describeElement(tensor: Tensor, position: number): ElementDetail {
  const element = pick(tensor, [position]);
  const text = textsOf(element, "float64")[0]!;
  if (element.dtype !== "string") {
    const hasBits = isNumeric(element) && (isFloat(element.dtype) || isComplex(element.dtype));
    return { text, hex: hasBits ? bitsOf(element.data).join(" ") : null, size: null };
  }
  const bytes = element.data[0]!;
  return {
    text: utf8Text(bytes) || text,
    hex: hexHead(bytes, DETAIL_HEX_BYTES),
    size: bytes.length,
  };
}

/** The characters that the longest element takes, or in a large tensor could take. */
export function cellWidthOf(tensor: Tensor, stats: Summary | null): number {
  const { dtype, shape } = tensor;
  const count = product(shape);
  const bits = isSmallFloat(dtype) ? " 0x0000".length : 0;
  if (count <= MAX_MEASURED) {
    const widest = Math.max(0, ...textsOf(tensor).map((text) => text.length));
    return Math.min(widest, MAX_CELL_WIDTH) + bits;
  }
  if (stats === null) return MAX_CELL_WIDTH;
  if (dtype === "bool") return "false".length;
  const digits =
    Math.max(-stats.min, stats.max, Math.abs(Number(stats.base)), 1).toFixed(0).length + 1;
  if (stats.isInteger) return digits;
  // Below 1e16 a float is written with all its whole digits.
  const longest = tensor.data instanceof Float64Array ? 24 : 15;
  const part = Math.max(longest, Math.min(digits, 17) + 2);
  return isComplex(dtype) ? 2 * part + 1 : part + bits;
}

/** The position of the next NaN or infinity after `from`, going round the end. */
export function findSpecial(numbers: Numbers, kind: Special, from: number): number | null {
  for (let step = 1, at = from + 1; step <= numbers.length; step++, at++) {
    if (at === numbers.length) at = 0;
    const value = numbers[at]!;
    if (!Number.isFinite(value) && Number.isNaN(value) === (kind === "nan")) return at;
  }
  return null;
}
