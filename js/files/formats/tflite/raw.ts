// The shapes in which src/formats/tflite/ gives and takes things.
import type { ErrorCode } from "../../../generated/tables.js";
import type { DType } from "../../../base/types.js";
import type { Range } from "../../../io/data.js";
import type { RawListing } from "../../listing/raw.js";
import type { Wiring } from "../../listing/route.js";
import type { Port } from "../../listing/signature.js";
import type { Quantization } from "../../listing/types.js";

export interface Paging {
  pageSize: number;
  /** The array has a 1 for each page that has been filled. */
  isLoaded: Uint8Array;
}

/** JavaScript only keeps this until the tensor is read. src/formats/tflite/values.h says what it means. */
export interface SparseLayout {
  levels: {
    axis: number;
    isDense: boolean;
    denseSize: number;
    segments: Uint8Array;
    indices: Uint8Array;
  }[];
  blockMap: Uint8Array;
}

export interface Constant {
  name: string;
  /** A weight has aliases if its stored name means nothing. */
  aliases: string[];
  subgraph?: string;
  dtype: DType | null;
  shape: number[];
  /** The file beside the model that has the bytes. Without it, they lie in the model's own file. */
  file?: string;
  bytes: Range;
  isWeight: boolean;
  /** A weight with a lower number is used by an earlier operator. One that none uses has no number. */
  useOrder?: number;
  bias?: Wiring["bias"];
  quantization?: Quantization;
  /** The scales and zero points are other constants, at these positions. */
  blocks?: { shape: number[]; scales: number; zeroPoints?: number };
  /** The constant is quantized in a way that cannot be undone here. */
  hasOtherQuantization: boolean;
  sparse?: SparseLayout;
  fault?: { code: ErrorCode; message: string };
}

/** A size that the caller may choose is -1. */
export type StoredPort = Omit<Port, "shape"> & { shape: number[] };

/** src/formats/tflite/list.h says what these mean. */
export interface Operation {
  output: string;
  code: number;
  customName: string;
  options: ArrayLike<number>;
}

export interface TfliteModel {
  operations: Operation[];
  constants: Constant[];
  /** A model without a signature gets one with an empty name. */
  signatures: { name: string; inputs: StoredPort[]; outputs: StoredPort[] }[];
  wiring: number;
  description: string;
  metadata: { name: string; bytes: Range }[];
  outsideOptions: Range[];
  /** The model has fields that are newer than our schema. */
  hasUnknownParts: boolean;
  unlisted: RawListing["unlisted"];
}
