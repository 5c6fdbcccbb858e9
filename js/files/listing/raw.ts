// The shapes in which the C++ of src/formats/ gives and takes things.
import type { ErrorCode } from "../../generated/tables.js";
import type { CheckedSlice } from "../../base/check.js";
import type { ModelSpec } from "../../signatures/types.js";
import type { SignatureOutline } from "../../signatures/stored.js";

/** A slice of an array whose elements have `width` bytes. */
export interface Selection {
  shape: number[];
  slice: CheckedSlice;
  width: number;
}

export interface RawListing {
  rows: Float64Array;
  shapes: Float64Array;
  texts: Uint8Array;
  textEnds: Float64Array;
  errors: { code: ErrorCode; message: string; offset?: number }[];
  unlisted: { what: string; count: number; digest: number }[];
  hasVariables: boolean;
  metaGraphs: { tags: string[]; tensorflowVersion: string; signatures: SignatureOutline[] }[];
  modelSpec?: ModelSpec;
}

/** src/quantization/blocks.h says what these mean. The bytes are of float32, float64 and int32 values. */
export interface RawBlocks {
  whole: readonly number[];
  block: readonly number[];
  scales: Uint8Array;
  zeroPoints: Uint8Array;
  divides: boolean;
  groups: Uint8Array;
  groupAxis: number;
  groupCount: number;
}
