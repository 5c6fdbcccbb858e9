// What serving messages and files both say of a model.
import type { TensorInfo } from "../core/tensor-info.js";

/** Chooses a model. With no version or label, the server takes the newest. */
export interface ModelSpec {
  /** The model's name on the server. */
  model: string;
  /** The version to call. Decoding gives a bigint only above 2^53 - 1. */
  version?: number | bigint;
  /** A label, such as `stable`, in place of a version. */
  versionLabel?: string;
  /** The signature's name. The server's default is `serving_default`. */
  signature?: string;
}

/** The model that a serving message in a file names. Requests take it in place of a ModelSpec. */
export interface StoredModelSpec {
  name: string;
  version?: number;
  /** Present only if `version` is above 2^53 - 1, and so may be rounded. */
  exactVersion?: bigint;
  versionLabel?: string;
  signature?: string;
}

/** A stored value stands for `scale * (value - zeroPoint)`. */
export interface Quantization {
  /** One for the whole tensor, or one for each index along `axis`. Empty if there are `blocks`. */
  readonly scales: Float32Array;
  /** One for each scale. */
  readonly zeroPoints: BigInt64Array;
  readonly axis: number;
  /**
   * Present if the tensor is cut into blocks of this `shape`, each with a scale of its own. The
   * scales and zero points are then other entries of the file, which have these names.
   */
  readonly blocks?: { shape: number[]; scales: string; zeroPoints?: string };
}

/** An input or an output of a signature in a file. */
export interface SignatureTensor extends TensorInfo {
  /** How a TFLite model's integers stand for real numbers. Feed it `x / scale + zeroPoint`, rounded. */
  quantization?: Quantization;
}

/** A signature as a file lists it. */
export interface StoredSignature {
  name: string;
  inputs: Record<string, SignatureTensor>;
  outputs: Record<string, SignatureTensor>;
  methodName: string;
  /** The inputs whose defaults are entries of the file. It is not enumerable. */
  optionalInputs?: string[];
}
