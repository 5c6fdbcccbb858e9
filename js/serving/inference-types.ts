import type { Features, FeatureValue } from "../examples/types.js";
import type { Bytes, Tensor } from "../base/types.js";
import type { ModelSpec } from "./types.js";

/** A serialized Example, or the values that `encodeExample` takes. */
export type ExampleInit = Bytes | Readonly<Record<string, FeatureValue>>;

export interface ExamplesInit {
  examples: readonly ExampleInit[];
  /** Features that all the examples share. */
  context?: ExampleInit;
  /** As in `encodeExample`: says whether a bare number is a float or an integer. */
  features?: Features;
}

export interface Examples {
  examples: Record<string, Tensor>[];
  context?: Record<string, Tensor>;
}

/** A request to Classify or Regress. */
export interface ExamplesRequestInit extends ModelSpec, ExamplesInit {}
export interface ExamplesRequest extends ModelSpec, Examples {}

/** One class of an example, with its score. */
export interface ScoredClass {
  label: string;
  score: number;
}

export interface ClassifyResponse extends ModelSpec {
  /** The classes of each example. */
  results: ScoredClass[][];
}

export interface RegressResponse extends ModelSpec {
  /** The value of each example. */
  results: number[];
}

export type InferenceMethod = "classify" | "regress";

export interface InferenceTask {
  method: InferenceMethod;
  signature?: string;
}

/** Several tasks to run on the same examples. */
export interface MultiInferenceRequestInit extends Omit<ModelSpec, "signature">, ExamplesInit {
  tasks: readonly InferenceTask[];
}

/** A MultiInferenceRequest as a server receives it. */
export interface MultiInferenceRequest extends Omit<ModelSpec, "signature">, Examples {
  tasks: InferenceTask[];
}

export type InferenceResult =
  (ClassifyResponse & { method: "classify" }) | (RegressResponse & { method: "regress" });

/** The results of each task, in the order of the request. */
export interface MultiInferenceResponse {
  /** In the order of the request's tasks. */
  tasks: InferenceResult[];
}
