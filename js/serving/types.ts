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
  /** The name by which a request chooses it, such as `serving_default`. */
  name: string;
  /** The kind of call that it is for, such as `tensorflow/serving/predict`. */
  methodName: string;
  /** What each input must be. */
  inputs: Record<string, TensorInfo>;
  /** What each output is. */
  outputs: Record<string, TensorInfo>;
  /** Values for the inputs that a request may leave out. */
  defaults: Record<string, Tensor>;
}

/** A signature from a server or a file, or one that you write, which needs only its inputs. */
export type SignatureInit = Pick<Signature, "inputs"> & Partial<Signature & StoredSignature>;

/** A tensor or, if the request has a whole signature, anything that `tensor` takes. */
export type InputValues = TensorLike | TensorValues;

/** A call to Predict. */
export interface PredictRequestInit<Value = TensorLike> extends Omit<ModelSpec, "signature"> {
  /** A name, or a whole signature, against which the request is then checked. */
  signature?: string | (SignatureInit & { name: string });
  /** The inputs by name. */
  inputs: Named<Value>;
  /** The outputs to compute. All of them by default. */
  outputFilter?: readonly string[];
}

/** A PredictRequest as a server receives it. */
export interface PredictRequest extends ModelSpec {
  inputs: Record<string, Tensor>;
  outputFilter: string[];
}

/** A server's answer to Predict. It may leave out the model. */
export interface PredictResponseInit extends Partial<ModelSpec> {
  outputs: Named<TensorLike>;
}

/** A PredictResponse as a client receives it. */
export interface PredictResponse extends ModelSpec {
  outputs: Record<string, Tensor>;
}

/** A server's answer to GetModelMetadata. */
export interface ModelMetadataInit extends ModelSpec {
  signatures: Named<SignatureInit>;
}

/** A model's signatures by name. */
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

/** The state of each version of a model. */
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
