// Where a weight lies in its model, which is what Keras and TensorFlow load it by.

/** One step inward from a model, a layer or a list. The last step leads to the weight itself. */
export interface RouteStep {
  /** The key distinguishes this step from the others that start at the same place. */
  readonly key: string;
  /** Whether `key` is the name of an attribute in the model's code, and no position. */
  readonly isAttribute?: boolean;
  /** The class of the layer that the step leads to, as `kindOf` spells it, if the file states that. */
  readonly kind?: string;
  /** Steps from one place that have the same `list` come in the order of their `index`. */
  readonly order?: { readonly list: string; readonly index: number; readonly isSure: boolean };
}

/** Where a graph of operations uses a weight. */
export interface Wiring {
  /** A checksum of the graph's operations, and of where their inputs come from. */
  readonly graph: number;
  /** The operations use the weights in the order of this number. */
  readonly use: number;
  /** It is there for the bias of a dense or convolutional operation. */
  readonly bias?: {
    /** The number of values in the operation's filter. */
    readonly filterSize: number;
    /** The operations of one chain each compute from the one before. */
    readonly chain: number;
    /** Without this, other layers may have been folded into the operation's weights. */
    readonly isOneLayer: boolean;
  };
}

/** A weight's place in its model, as far as its file records that. `pairWeights` reads it. */
export interface Route {
  /** The loader that finds a weight by these very keys, if any does. */
  readonly loader?: "keras" | "tensorflow";
  /** There are none if the file lists its layers in another order than their model has them. */
  readonly steps: readonly RouteStep[];
  /** The weight's path in Keras, if the file stores more of it than the real name shows. */
  readonly path?: string;
  /** Its shape in Keras, where the file stores the same values with more axes of size 1. */
  readonly shape?: readonly number[];
  /** For a weight that was converted from a Keras file: its key there, and its route as text. */
  readonly origin?: { readonly key: string; readonly place: string };
  /** In an export, the graph reads the weights in the order of this number. */
  readonly readAt?: number;
  /** For a weight of a TFLite model, which has a graph in place of layers. */
  readonly wiring?: Wiring;
}

export const routeText = (route: Route | undefined): string =>
  (route?.steps ?? []).map(({ key, order }) => (order ? `${key}:${order.index}` : key)).join("/");

export const placeIn = (list: string, index: number, isSure = true): RouteStep["order"] => ({
  list,
  index,
  isSure,
});

/** Keras 3 writes `_kernel` and `query_dense` where Keras 2 writes `kernel` and `_query_dense`. */
export const attributeStep = (name: string): RouteStep => ({
  key: name.replace(/^_+/, ""),
  isAttribute: true,
});

/** Keras writes `dense`, `dense_1`, and TensorFlow.js `dense_Dense1`. */
const COUNTER = /_(?:[A-Z][A-Za-z\d]{0,40}?)??(\d{1,9})$/;

/** A layer's name or key without its number. */
export const familyOf = (name: string): string => name.replace(COUNTER, "");

export const numberOf = (name: string): number => Number(COUNTER.exec(name)?.[1] ?? 0);

/** A config has `TimeDistributed` or `Package>Block`, and a key has `time_distributed` or `block`. */
export const kindOf = (className: string): string => className.replace(/^.*>|_/g, "").toLowerCase();
