import { checkBytes, checkInteger, checkObject } from "../base/check.js";
import { checkOptions } from "../base/options.js";
import { codec } from "../wasm/codec-module.js";
import type { Bytes, DType, Warning } from "../base/types.js";

/** A top-level field, or several occurrences of it in a row. Offsets are in bytes. */
export interface FieldSpan {
  /** The field's number in the schema. */
  number: number;
  /** `null` for a field that TensorFlow skips as unknown. */
  name: string | null;
  /** Protobuf's number for the way in which the value is written. */
  wireType: number;
  /** Where the first occurrence's tag starts. */
  start: number;
  /** Where the first occurrence's tag and length end. */
  valueStart: number;
  /** Where the last occurrence ends. */
  end: number;
  /** How many times in a row the field comes. */
  occurrences: number;
}

/** How a serialized TensorProto stores its tensor. */
export interface Inspection {
  /** The tensor's dtype. */
  dtype: DType;
  /** The tensor's shape. */
  shape: number[];
  /** Where the elements come from. With `none` they are all zero or empty. */
  storage: "content" | "fields" | "none";
  /** The name of that field. */
  field: string | null;
  /** How many elements it holds, which may be fewer or more than the shape has. */
  storedValues: number;
  /** The warnings that `decode` would give. */
  warnings: Warning[];
  /** The top-level fields, up to 10,000 of them. */
  fields: FieldSpan[];
}

/** Where one element lies in a serialized TensorProto. */
export interface StoredElement {
  /** Its row-major position. */
  index: number;
  /** The offset of its first byte. */
  start: number;
  /** The offset after its last byte. */
  end: number;
}

/** Describes a serialized TensorProto without expanding it. It throws what `decode` would. */
export function inspect(bytes: Bytes): Inspection {
  const input = checkBytes(bytes);
  return codec.call((wasm) => wasm.inspect(input));
}

/** The `fields` of `inspect`. On broken input it gives those before the fault. */
export function listFields(bytes: Bytes): FieldSpan[] {
  const input = checkBytes(bytes);
  return codec.call((wasm) => wasm.listFields(input));
}

/**
 * Finds the stored element that supplies a row-major `index`, or that holds the byte at `offset`.
 * For an index past the stored values, that is the last one, which is repeated.
 */
export function locate(
  bytes: Bytes,
  target: { index: number } | { offset: number },
): StoredElement | null {
  const given = checkObject(target, "{ index } or { offset }");
  const { index, offset } = checkOptions(given, { index: true, offset: true });
  const byIndex = offset === undefined ? checkInteger(index, "index", 0) : -1;
  const byOffset = offset === undefined ? -1 : checkInteger(offset, "offset", 0);
  const input = checkBytes(bytes);
  return codec.call((wasm) => wasm.locate(input, byIndex, byOffset));
}
