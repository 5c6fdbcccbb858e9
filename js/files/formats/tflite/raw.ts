// The shapes in which src/formats/tflite/ gives and takes things.
import type { ErrorCode } from "../../../generated/tables.js";
import type { DType } from "../../../base/types.js";
import type { Range } from "../../../io/data.js";
import type { RawListing } from "../../listing/raw.js";
import type { Port } from "../../listing/signature.js";
import type { Quantization } from "../../listing/types.js";

export interface Paging {
  pageSize: number;
  /** It has a 1 for each page that has been filled. */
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

/** A Quantization, with the bytes of its arrays. */
export interface ScaleBytes {
  scales: Uint8Array;
  zeroPoints: Uint8Array;
  axis: number;
}

export interface Constant {
  name: string;
  /** It has some only if it is a weight. */
  aliases: string[];
  subgraph?: string;
  dtype: DType | null;
  shape: number[];
  bytes: Range;
  quantization?: Quantization;
  /** It is quantized by blocks, or in a way of its own. */
  hasOtherQuantization: boolean;
  sparse?: SparseLayout;
  fault?: { code: ErrorCode; message: string };
}

/** A size that the caller may choose is -1. */
export type StoredPort = Omit<Port, "shape"> & { shape: number[] };

export interface TfliteModel {
  constants: Constant[];
  /** The one of a model that states none has no name. */
  signatures: { name: string; inputs: StoredPort[]; outputs: StoredPort[] }[];
  description: string;
  metadata: { name: string; bytes: Range }[];
  outsideOptions: Range[];
  unlisted: RawListing["unlisted"];
}
