import type { DecodeOptions } from "../codec.js";
import type { Problem, TensorInfo } from "../tensor-info.js";
import type { Tensor } from "../types.js";

/** Things by name. Decoding always gives an object. */
export type Named<Value> = Readonly<Record<string, Value>> | ReadonlyMap<string, Value>;

/** `maxBytes` covers all the tensors of a message together. */
export type ServingDecodeOptions = Pick<DecodeOptions, "copy" | "strict" | "maxBytes">;

/** Chooses a model. With no version or label, the server takes the newest. */
export interface ModelSpec {
  model: string;
  /** Decoding gives a bigint only above 2^53 - 1. */
  version?: number | bigint;
  versionLabel?: string;
  /** The signature's name. The server's default is `serving_default`. */
  signature?: string;
}

/** One way to call a model. */
export interface Signature {
  name: string;
  methodName: string;
  inputs: Record<string, TensorInfo>;
  outputs: Record<string, TensorInfo>;
  /** Values for the inputs that a request may leave out. */
  defaults: Record<string, Tensor>;
}

export type SignatureInit = Pick<Signature, "inputs"> & Partial<Signature>;

export interface PredictRequestInit extends Omit<ModelSpec, "signature"> {
  /** A name, or a whole signature, against which the request is then checked. */
  signature?: string | (SignatureInit & { name: string });
  inputs: Named<Tensor>;
  /** The outputs to compute. All of them by default. */
  outputFilter?: readonly string[];
}

export interface PredictRequest extends ModelSpec {
  inputs: Record<string, Tensor>;
  outputFilter: string[];
}

export interface PredictResponseInit extends Partial<ModelSpec> {
  outputs: Named<Tensor>;
}

export interface PredictResponse extends ModelSpec {
  outputs: Record<string, Tensor>;
}

export interface ModelMetadataInit extends ModelSpec {
  signatures: Named<SignatureInit>;
}

export interface ModelMetadata extends ModelSpec {
  signatures: Record<string, Signature>;
}

/** One way in which a request does not fit a signature. */
export interface SignatureProblem extends Omit<Problem, "kind"> {
  kind: Problem["kind"] | "missing" | "unknown";
}
