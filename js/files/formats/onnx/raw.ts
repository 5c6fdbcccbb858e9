// The shapes in which src/formats/onnx/ gives and takes things.
import type { ErrorCode } from "../../../generated/tables.js";
import type { DType } from "../../../base/types.js";
import type { Range } from "../../../io/data.js";
import type { RawListing } from "../../listing/raw.js";
import type { Port } from "../../listing/signature.js";

export interface OnnxRow {
  name: string;
  /** The subgraph or function. */
  scope?: string;
  dtype: DType | null;
  shape: number[];
  isConstant: boolean;
  isAttribute: boolean;
  /** A quantizing operation takes it, as its scale or its values. */
  isQuantization: boolean;
  message: Range;
  /** The size that its values have as raw bytes. */
  rawSize: number;
  rawOffset?: number;
  external?: { location: string; offset: number };
  fault?: { code: ErrorCode; message: string };
}

export interface OnnxModel {
  rows: OnnxRow[];
  inputs: Port[];
  outputs: Port[];
  metadata: { key: string; value: string }[];
  unlisted: RawListing["unlisted"];
}

export interface OnnxTensor {
  row: OnnxRow;
  unlisted: RawListing["unlisted"];
}

/** The state of a walk through a model that is being loaded. */
export interface OnnxWalk {
  offset: number;
  graphEnd: number;
  tensorEnd: number;
}
