// Arrays that a file keeps as bare, row-major elements, of which only the wanted ones are fetched.
import { decode } from "../../core/codec.js";
import { dtypeInfo } from "../../core/dtype-info.js";
import type { Bindings } from "../../generated/files.js";
import { countOf } from "../../base/arrays.js";
import { checkSlice } from "../../base/check.js";
import { TensorProtoError } from "../../base/errors.js";
import type { DType, Slice, Tensor } from "../../base/types.js";
import { slice as cut } from "../../ops/select.js";
import { allocate, type Data } from "../../io/data.js";
import type { Load, Request } from "./entry.js";
import { convert, files } from "../../wasm/files-module.js";

type Span = ReturnType<Bindings["planSpans"]>[number];

const READS_AT_ONCE = 8;
/** The most that is decoded in order to take a smaller part of it. */
const MAX_WHOLE_BYTES = 2 ** 31 - 1;

/** The bytes in an element; for a string or variant, the least. */
export const widthOf = (dtype: DType): number => dtypeInfo(dtype).bytesPerElement ?? 1;

/** Decodes a TensorProto as a request to read an entry asks. */
export function decodeAsAsked(proto: Uint8Array, { slice, strict, maxBytes }: Request): Tensor {
  return decode(proto, { slice, strict, maxBytes });
}

/** The shape of a slice that is known to fit. */
export function shapeOfPart(slice: Slice | undefined, shape: readonly number[]): number[] {
  return shape.map((size, axis) => slice?.[axis]?.length ?? size);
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

/** The elements of a slice, or of the whole array, at the front of new or reused memory. */
export async function fetchElements(
  { data, offset, shape, width }: StoredArray,
  { slice, maxBytes, reuse }: Omit<Request, "strict">,
): Promise<Uint8Array> {
  const size = countOf(shapeOfPart(slice, shape)) * width;
  checkSize(size, maxBytes);
  const result =
    reuse && size <= reuse.byteLength ? new Uint8Array(reuse, 0, size) : allocate(size);
  if (slice === undefined || size === 0) {
    await data.fill(result, offset);
    return result;
  }
  const selection = { shape, slice: checkSlice(slice), width };
  const plan = (firstRun: number): Span[] =>
    files.call((wasm) => wasm.planSpans(selection, firstRun, data.maxGap));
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
  let spans = plan(0);
  while (spans.length > 0) {
    for (let at = 0; at < spans.length; at += READS_AT_ONCE) {
      await Promise.all(spans.slice(at, at + READS_AT_ONCE).map(fetchSpan));
    }
    const last = spans.at(-1) as Span;
    spans = plan(last.firstRun + last.runs);
  }
  return result;
}

/** Takes over `bytes`, which hold little-endian numbers from the start of their buffer. */
export function tensorOf(dtype: DType, shape: number[], bytes: Uint8Array): Tensor {
  const { number, bits, arrayType } = dtypeInfo(dtype);
  if (arrayType && bits % 8 === 0) {
    const data = new arrayType(bytes.buffer, 0, bytes.length / arrayType.BYTES_PER_ELEMENT);
    return { dtype, shape: [...shape], data } as Tensor;
  }
  // Not every byte is a bool or an int4, so those go through the decoder.
  return decode(convert(bytes, (wasm, input) => wasm.contentToProto(...input, number, shape)));
}

/** Loads little-endian numbers from `offset` on. The caller has checked that they lie in the file. */
export function plainArray(data: Data | (() => Promise<Data>), offset: number): Load {
  return async (dtype, shape, request) => {
    const file = typeof data === "function" ? await data() : data;
    const stored = { data: file, offset, shape, width: widthOf(dtype) };
    return tensorOf(dtype, shapeOfPart(request.slice, shape), await fetchElements(stored, request));
  };
}

/** For values that must be decoded whole before a part can be taken. */
export function decodedWhole(load: Load): Load {
  return async (dtype, shape, request) => {
    const { slice, maxBytes } = request;
    if (!slice) return load(dtype, shape, request);
    const whole = { ...request, slice: undefined, maxBytes: Math.max(maxBytes, MAX_WHOLE_BYTES) };
    const part = cut(await load(dtype, shape, whole), slice);
    checkSize(ArrayBuffer.isView(part.data) ? part.data.byteLength : 0, maxBytes);
    return part;
  };
}
