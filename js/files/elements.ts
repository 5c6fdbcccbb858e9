// Arrays that a file keeps as bare, row-major elements, of which only the wanted ones are fetched.
import { decode } from "../codec.js";
import { TensorProtoError } from "../errors.js";
import { ARRAY_TYPES, type ArrayType } from "../runtime/arrays.js";
import { checkDType, checkSlice } from "../runtime/check.js";
import { sliceShape } from "../slices.js";
import type { DType, SliceLike, Tensor } from "../types.js";
import { allocate, type Data } from "./io/data.js";
import { convert, files, type Span } from "./module.js";

const READS_AT_ONCE = 8;
/** Not every byte is a value of these, so they go through the decoder. */
const NARROW = new Set<DType>(["bool", "int4", "uint4"]);

export const countOf = (shape: readonly number[]): number =>
  shape.reduce((count, size) => count * size, 1);

/** The bytes in an element; for a string or variant, the least. */
export function widthOf(dtype: DType): number {
  const { type, kind } = checkDType(dtype);
  return (ARRAY_TYPES[type]?.BYTES_PER_ELEMENT ?? 1) * (kind === "complex" ? 2 : 1);
}

export function checkSize(size: number, maxBytes: number): void {
  if (size <= maxBytes) return;
  throw new TensorProtoError(
    "LIMIT_EXCEEDED",
    `expected a decoded size of at most ${maxBytes} bytes (maxBytes), found at least ${size}; read a slice, or raise maxBytes`,
  );
}

export interface StoredArray {
  data: Data;
  offset: number;
  shape: number[];
  width: number;
}

/** New memory with the elements of a slice, or of the whole array. */
export async function fetchElements(
  { data, offset, shape, width }: StoredArray,
  slice: SliceLike | undefined,
  maxBytes: number,
): Promise<Uint8Array> {
  const size = countOf(slice === undefined ? shape : sliceShape(slice, shape)) * width;
  checkSize(size, maxBytes);
  const result = allocate(size);
  if (slice === undefined || size === 0) {
    await data.fill(result, offset);
    return result;
  }
  const selection = { shape, slice: checkSlice(slice), width };
  const plan = (firstRun: number): Span[] =>
    files.call((wasm) => wasm.planSpans(selection, firstRun));
  const fetchSpan = async (span: Span): Promise<void> => {
    const target = result.subarray(span.target, span.target + span.size);
    if (span.runs === 1) return data.fill(target, offset + span.offset);
    const fetched = await data.read(offset + span.offset, span.size);
    target.set(
      convert(fetched, (wasm, input) =>
        wasm.pickRuns(...input, selection, span.offset, span.firstRun, span.runs),
      ),
    );
  };
  for (let spans = plan(0), last; (last = spans.at(-1)); spans = plan(last.firstRun + last.runs)) {
    for (let at = 0; at < spans.length; at += READS_AT_ONCE) {
      await Promise.all(spans.slice(at, at + READS_AT_ONCE).map(fetchSpan));
    }
  }
  return result;
}

/** Takes over `bytes`, which hold little-endian numbers and fill their buffer. */
export function tensorOf(dtype: DType, shape: number[], bytes: Uint8Array): Tensor {
  const { number, type } = checkDType(dtype);
  if (NARROW.has(dtype)) {
    const proto = convert(bytes, (wasm, input) => wasm.contentToProto(...input, number, shape));
    return decode(proto);
  }
  const data = new (ARRAY_TYPES[type] as ArrayType)(bytes.buffer);
  return { dtype, shape: [...shape], data } as Tensor;
}
