import type { DecodeOptions } from "../core/options.js";
import type { Problem } from "../core/check-tensor.js";
import type { TensorInfo } from "../core/tensor-info.js";
import type { TensorValues } from "../core/tensor.js";
import type { Tensor, TensorLike } from "../base/types.js";
import type { ModelSpec, StoredModelSpec, StoredSignature } from "../signatures/types.js";

export type { ModelSpec, StoredModelSpec };

/** Things by name. Decoding always gives an object. */
export type Named<Value> = Readonly<Record<string, Value>> | ReadonlyMap<string, Value>;

/** `maxBytes` covers all the tensors of a message together. */
export type ServingDecodeOptions = Pick<DecodeOptions, "copy" | "strict" | "maxBytes">;

/** One way to call a model. */
export interface Signature {
  name: string;
  methodName: string;
  inputs: Record<string, TensorInfo>;
  outputs: Record<string, TensorInfo>;
  /** Values for the inputs that a request may leave out. */
  defaults: Record<string, Tensor>;
}

export type SignatureInit = Pick<Signature, "inputs"> & Partial<Signature & StoredSignature>;

/** A tensor or, if the request has a whole signature, anything that `tensor` takes. */
export type InputValues = TensorLike | TensorValues;

export interface PredictRequestInit<Value = TensorLike> extends Omit<ModelSpec, "signature"> {
  /** A name, or a whole signature, against which the request is then checked. */
  signature?: string | (SignatureInit & { name: string });
  inputs: Named<Value>;
  /** The outputs to compute. All of them by default. */
  outputFilter?: readonly string[];
}

export interface PredictRequest extends ModelSpec {
  inputs: Record<string, Tensor>;
  outputFilter: string[];
}

export interface PredictResponseInit extends Partial<ModelSpec> {
  outputs: Named<TensorLike>;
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

export interface VersionStatus {
  version: number | bigint;
  state: "UNKNOWN" | "START" | "LOADING" | "AVAILABLE" | "UNLOADING" | "END";
  /** The name of a gRPC status code: `OK` unless the version failed to load. */
  errorCode: string;
  errorMessage: string;
}

export interface ModelStatus {
  versions: VersionStatus[];
}

export interface ModelStatusInit {
  versions: readonly (Pick<VersionStatus, "version" | "state"> & Partial<VersionStatus>)[];
}

/** One way in which a request does not fit a signature. */
export interface SignatureProblem extends Omit<Problem, "kind"> {
  kind: Problem["kind"] | "missing" | "unknown";
}
