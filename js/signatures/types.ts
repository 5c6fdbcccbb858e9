// What serving messages and files both say of a model.
import type { TensorInfo } from "../core/tensor-info.js";

/** Chooses a model. With no version or label, the server takes the newest. */
export interface ModelSpec {
  model: string;
  /** Decoding gives a bigint only above 2^53 - 1. */
  version?: number | bigint;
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

/** A signature as a file lists it. */
export interface StoredSignature {
  name: string;
  inputs: Record<string, TensorInfo>;
  outputs: Record<string, TensorInfo>;
  methodName: string;
  /** The inputs whose defaults are entries of the file. It is not enumerable. */
  optionalInputs?: string[];
}
